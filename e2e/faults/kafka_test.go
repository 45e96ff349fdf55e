//go:build unix

package faults_test

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"encoding/pem"
	"hash"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

const kafkaUser, kafkaPassword = "sample-user", "sample-password"

var kafkaDrawCountPattern = regexp.MustCompile(`luckyday_jobs_started_total\{kind="draw",path="kafka"\} \d+`)

// secureKafka is a broker with a SASL_SSL listener on address.
type secureKafka struct {
	*services
	address, caFile string
}

func startSecureKafka(t *testing.T) *secureKafka {
	k := &secureKafka{services: newServices(t), address: allocateAddress()}
	tlsServer := httptest.NewTLSServer(nil) // Its certificate is valid for 127.0.0.1.
	tlsServer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(tlsServer.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: tlsServer.Certificate().Raw})
	keystore := filepath.Join(k.dir, "keystore.pem")
	k.caFile = filepath.Join(k.dir, "ca.pem")
	require.NoError(t, os.WriteFile(k.caFile, certificate, 0o600))
	require.NoError(t, os.WriteFile(keystore, append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), certificate...), 0o600))

	const scramLogin = ".sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;"
	listeners := "PLAINTEXT://" + k.kafkaAddress + ",SASL_SSL://" + k.address
	k.environment = append(k.environment, "KAFKA_SETTINGS="+strings.Join([]string{
		"listeners=" + listeners + ",CONTROLLER://" + k.controllerAddress,
		"advertised.listeners=" + listeners,
		"listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
		"ssl.keystore.type=PEM", "ssl.keystore.location=" + keystore,
		"sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
		`listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_` + kafkaUser + `="` + kafkaPassword + `";`,
		"listener.name.sasl_ssl.scram-sha-256" + scramLogin, "listener.name.sasl_ssl.scram-sha-512" + scramLogin,
	}, "\n"))
	require.NoError(t, k.runScript(t.Context(), "start", "kafka"))
	return k
}

func (k *secureKafka) addScramUser(t *testing.T, mechanism kafka.ScramMechanism, newHash func() hash.Hash) {
	const iterations = 4096
	salt := []byte(rand.Text())
	salted, err := pbkdf2.Key(newHash, kafkaPassword, salt, iterations, newHash().Size())
	require.NoError(t, err)
	response, err := (&kafka.Client{Addr: kafka.TCP(k.kafkaAddress)}).AlterUserScramCredentials(t.Context(), &kafka.AlterUserScramCredentialsRequest{
		Upsertions: []kafka.UserScramCredentialsUpsertion{{Name: kafkaUser, Mechanism: mechanism, Iterations: iterations, Salt: salt, SaltedPassword: salted}},
	})
	require.NoError(t, err)
	require.NoError(t, response.Results[0].Error)
}

func (k *secureKafka) startServer(t *testing.T, mechanism string, flags ...string) (*fixture.Server, *fixture.Activity) {
	server := fixture.StartServer(t, append([]string{
		"--kafka-brokers=" + k.address, "--kafka-prefix=test-" + rand.Text()[:10], "--kafka-ca-file=" + k.caFile,
		"--kafka-sasl=" + mechanism, "--kafka-username=" + kafkaUser, "--kafka-password=" + kafkaPassword,
	}, flags...)...)
	return server, createPublishedActivity(server.NewAdminClient())
}

func (k *secureKafka) sendSignal(signal syscall.Signal) error {
	pidText, err := os.ReadFile(filepath.Join(k.dir, "kafka.pid"))
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(strings.TrimSpace(string(pidText)))
	if err != nil {
		return err
	}
	return syscall.Kill(pid, signal)
}

// drawUntilDispatchedByKafka draws until a draw job is delivered through Kafka, and returns each draw's duration.
func drawUntilDispatchedByKafka(t *testing.T, server *fixture.Server, activity *fixture.Activity) (durations []time.Duration) {
	admin := server.NewAdminClient()
	countBefore := kafkaDrawCountPattern.FindString(fetchMetrics(t, server.URL, admin.Token))
	fixture.WaitUntil(t, "a draw job to be delivered through Kafka", func() bool {
		durations = append(durations, measureDraw(activity))
		return kafkaDrawCountPattern.FindString(fetchMetrics(t, server.URL, admin.Token)) != countBefore
	})
	return durations
}

func measureDraw(activity *fixture.Activity) time.Duration {
	start := time.Now()
	activity.Draw(0, "count: 1")
	return time.Since(start).Round(time.Millisecond)
}

func TestKafkaOverTLSAndSASL(t *testing.T) {
	k := startSecureKafka(t)
	k.addScramUser(t, kafka.ScramMechanismSha256, sha256.New)
	k.addScramUser(t, kafka.ScramMechanismSha512, sha512.New)
	for _, mechanism := range []string{"scram-sha-256", "scram-sha-512"} {
		t.Run(mechanism, func(t *testing.T) {
			server, activity := k.startServer(t, mechanism)
			drawUntilDispatchedByKafka(t, server, activity)
		})
	}
	for reason, flags := range map[string][]string{
		"SASL Authentication": {"--kafka-password=wrong-password"},
		"certificate":         {"--kafka-ca-file=", "--kafka-tls"},
	} {
		t.Run("rejected for "+reason, func(t *testing.T) {
			server, activity := k.startServer(t, "plain", flags...)
			fixture.WaitUntil(t, "the log to contain the failure reason", func() bool { return strings.Contains(server.Output(), reason) })
			activity.Draw(0, "count: 1")
			require.NotContains(t, server.Output(), "-password")
		})
	}
	t.Run("outages", func(t *testing.T) { testDrawsDuringOutages(t, k) })
}

// testDrawsDuringOutages starts each outage while jobs are dispatched through Kafka, so that the outage
// affects the first draw.
func testDrawsDuringOutages(t *testing.T, k *secureKafka) {
	server, activity := k.startServer(t, "plain")
	drawUntilDispatchedByKafka(t, server, activity)
	newServiceAction := func(command string) func() error {
		return func() error { return k.runScript(t.Context(), command, "kafka") }
	}
	for _, outage := range []struct {
		name       string
		begin, end func() error
	}{
		{"hung", func() error { return k.sendSignal(syscall.SIGSTOP) }, func() error { return k.sendSignal(syscall.SIGCONT) }},
		{"down", newServiceAction("kill"), newServiceAction("start")},
		{"wiped", newServiceAction("wipe"), newServiceAction("start")},
	} {
		require.NoError(t, outage.begin())
		var durations []time.Duration
		for range 5 {
			durations = append(durations, measureDraw(activity))
		}
		require.NoError(t, outage.end())
		durations = append(durations, drawUntilDispatchedByKafka(t, server, activity)...)
		t.Logf("with Kafka %s, and until it delivered jobs again, the slowest of %d draws took %v", outage.name, len(durations), slices.Max(durations))
	}
}
