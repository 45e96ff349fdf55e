package sampling

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/cloudflare/circl/sign/bls"
)

// The sizes of compressed points. The library also accepts uncompressed points, which would give one
// round two encodings, and therefore two sets of winners.
const (
	signatureBytes = 48
	keyBytes       = 96
)

// BuildRoundMessage returns the message that a beacon signs for round.
func BuildRoundMessage(round int) []byte {
	message := sha256.Sum256(binary.BigEndian.AppendUint64(nil, uint64(round)))
	return message[:]
}

// ParseBeaconKey parses the hex public key of a drand network of scheme bls-unchained-g1-rfc9380.
func ParseBeaconKey(text string) (*bls.PublicKey[bls.KeyG2SigG1], error) {
	encoded, err := decodeHex(text, keyBytes)
	if err != nil {
		return nil, err
	}
	key := new(bls.PublicKey[bls.KeyG2SigG1])
	if key.UnmarshalBinary(encoded) != nil || !key.Validate() {
		return nil, errors.New("the key is not a point of BLS12-381's group G2")
	}
	return key, nil
}

// VerifyRoundSignature returns an error unless signature is a valid signature of round under beaconKey.
func VerifyRoundSignature(beaconKey string, round int, signature string) error {
	key, err := ParseBeaconKey(beaconKey)
	if err != nil {
		return err
	}
	encoded, err := decodeHex(signature, signatureBytes)
	if err != nil || !bls.Verify(key, BuildRoundMessage(round), encoded) {
		return fmt.Errorf("the signature of round %d is not the beacon's", round)
	}
	return nil
}
