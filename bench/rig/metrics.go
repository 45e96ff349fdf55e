package rig

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"

	"luckyday/bench/load"
)

var kafkaDrawJobsPattern = regexp.MustCompile(`luckyday_jobs_started_total\{kind="draw[^"]*",path="kafka"\} (\d+)`)

// CountKafkaDrawJobs reads from the site's metrics how many draw jobs came through the broker.
func (s *Site) CountKafkaDrawJobs() (int, error) {
	request, err := http.NewRequest(http.MethodGet, "http://"+s.Address+"/metrics", nil)
	if err != nil {
		return 0, err
	}
	request.Header.Set("Authorization", "Bearer "+load.MintToken(Secret, "admin", true))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	metrics, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("read /metrics: %s, %w", response.Status, err)
	}
	if match := kafkaDrawJobsPattern.FindSubmatch(metrics); match != nil {
		return strconv.Atoi(string(match[1]))
	}
	return 0, nil
}
