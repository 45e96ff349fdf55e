package app

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"

	"luckyday/workers"
)

// rescueAfter is how long a relayed job waits for Kafka before a worker claims it from the outbox.
// It lets a draw whose message was lost complete within 5 seconds.
const rescueAfter = 2 * time.Second

var topicPrefixPattern = regexp.MustCompile(`^[A-Za-z0-9._-]{1,200}$`)

type kafkaFlags struct {
	KafkaBrokers    string `help:"Kafka brokers, as host:port,host:port. Without them, jobs run straight from the outbox."`
	KafkaPrefix     string `default:"luckyday" help:"The prefix of every topic and consumer group. Give each site its own."`
	KafkaPartitions int    `default:"2" help:"Partitions of a new jobs topic: the most workers that share its jobs."`
	KafkaTLS        bool   `name:"kafka-tls" help:"Connect to the brokers over TLS."`
	KafkaCAFile     string `name:"kafka-ca-file" help:"PEM certificates to trust instead of the system's. Implies --kafka-tls."`
	KafkaSASL       string `name:"kafka-sasl" default:"none" enum:"none,plain,scram-sha-256,scram-sha-512" help:"How to authenticate to Kafka: ${enum}."`
	KafkaUsername   string `help:"The SASL user."`
	KafkaPassword   string `help:"The SASL password."`
}

// newKafka returns nil if --kafka-brokers is empty.
func (f kafkaFlags) newKafka(epoch string) (*workers.Kafka, error) {
	brokers := strings.Fields(strings.ReplaceAll(f.KafkaBrokers, ",", " "))
	switch {
	case len(brokers) == 0:
		return nil, nil
	case slices.ContainsFunc(brokers, func(broker string) bool { _, _, err := net.SplitHostPort(broker); return err != nil }):
		return nil, errors.New("--kafka-brokers: expected host:port, or several with commas between")
	case !topicPrefixPattern.MatchString(f.KafkaPrefix):
		return nil, errors.New("--kafka-prefix: expected 1 to 200 letters, digits, dots, dashes or underscores")
	case f.KafkaPartitions < 1:
		return nil, errors.New("--kafka-partitions: expected 1 or more")
	}
	config := workers.KafkaConfig{Brokers: brokers, Prefix: f.KafkaPrefix, Partitions: f.KafkaPartitions, Epoch: epoch, RescueAfter: rescueAfter}
	var err error
	if config.TLS, err = f.newKafkaTLSConfig(); err != nil {
		return nil, fmt.Errorf("--kafka-ca-file: %w", err)
	}
	if config.SASL, err = f.newKafkaSASLMechanism(); err != nil {
		return nil, fmt.Errorf("--kafka-sasl: %w", err)
	}
	return workers.NewKafka(config), nil
}

func (f kafkaFlags) newKafkaTLSConfig() (*tls.Config, error) {
	if f.KafkaCAFile == "" {
		if f.KafkaTLS {
			return &tls.Config{}, nil
		}
		return nil, nil
	}
	certificates, err := os.ReadFile(f.KafkaCAFile)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, errors.New("the file holds no PEM certificate")
	}
	return &tls.Config{RootCAs: roots}, nil
}

func (f kafkaFlags) newKafkaSASLMechanism() (sasl.Mechanism, error) {
	switch enabled := f.KafkaSASL != "none"; {
	case enabled != (f.KafkaUsername != "") || enabled != (f.KafkaPassword != ""):
		return nil, errors.New("a mechanism, --kafka-username and --kafka-password go together")
	case !enabled:
		return nil, nil
	case f.KafkaSASL == "plain":
		return plain.Mechanism{Username: f.KafkaUsername, Password: f.KafkaPassword}, nil
	}
	algorithm := map[string]scram.Algorithm{"scram-sha-256": scram.SHA256, "scram-sha-512": scram.SHA512}[f.KafkaSASL]
	mechanism, err := scram.Mechanism(algorithm, f.KafkaUsername, f.KafkaPassword)
	if err != nil {
		// The library's error would include the password.
		return nil, errors.New("the username or the password has a character that SCRAM does not allow")
	}
	return mechanism, nil
}
