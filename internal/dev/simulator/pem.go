package simulator

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
)

// KeyPair is a certificate and its private key, as PEM.
type KeyPair struct{ Certificate, PrivateKey string }

// SelfSigned returns a new RSA-2048 certificate for names, valid for a year.
func SelfSigned(names ...string) KeyPair { return Certificate{Names: names}.SelfSigned() }

// SelfSigned returns a new certificate with c's Names, Key, NotAfter and usages. Each has its
// own serial number, but those of one algorithm share a key, because keys are slow to
// make. It panics on an algorithm that ACM does not list.
func (c Certificate) SelfSigned() KeyPair {
	c = c.withDefaults()
	newKey, ok := sharedKeys[c.Key]
	if !ok {
		panic(fmt.Sprintf("simulator: unknown key algorithm %q", c.Key))
	}
	key := must(newKey())
	notBefore := time.Now().Add(-time.Hour)
	if c.NotAfter.Before(notBefore) {
		notBefore = c.NotAfter.AddDate(-1, 0, 0)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: c.Names[0]}, DNSNames: c.Names,
		NotBefore: notBefore, NotAfter: c.NotAfter,
		KeyUsage: x509.KeyUsageDigitalSignature | c.Usage, ExtKeyUsage: append([]x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}, c.ExtendedUsage...),
	}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	return KeyPair{
		Certificate: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		PrivateKey:  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})),
	}
}

var sharedKeys = map[acmtypes.KeyAlgorithm]func() (crypto.Signer, error){
	acmtypes.KeyAlgorithmRsa1024:      rsaKey(1024),
	acmtypes.KeyAlgorithmRsa2048:      rsaKey(2048),
	acmtypes.KeyAlgorithmRsa3072:      rsaKey(3072),
	acmtypes.KeyAlgorithmRsa4096:      rsaKey(4096),
	acmtypes.KeyAlgorithmEcPrime256v1: ecKey(elliptic.P256()),
	acmtypes.KeyAlgorithmEcSecp384r1:  ecKey(elliptic.P384()),
	acmtypes.KeyAlgorithmEcSecp521r1:  ecKey(elliptic.P521()),
}

func rsaKey(bits int) func() (crypto.Signer, error) {
	return sync.OnceValues(func() (crypto.Signer, error) { return rsa.GenerateKey(rand.Reader, bits) })
}

func ecKey(curve elliptic.Curve) func() (crypto.Signer, error) {
	return sync.OnceValues(func() (crypto.Signer, error) { return ecdsa.GenerateKey(curve, rand.Reader) })
}

var errKeyMismatch = errors.New("the private key is not valid or does not match the certificate")

// material is an imported or uploaded certificate. The private key is checked and forgotten.
type material struct {
	body, chain string
	leaf        *x509.Certificate
	names       []string
	key         acmtypes.KeyAlgorithm
}

func parseMaterial(body, privateKey, chain string) (material, error) {
	block, rest := pem.Decode([]byte(body))
	if block == nil || strings.Contains(string(rest), "-----BEGIN") {
		return material{}, errors.New("the certificate field must hold exactly one PEM certificate")
	}
	leaf, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return material{}, errors.New("the certificate could not be parsed")
	}
	if _, err := tls.X509KeyPair([]byte(body), []byte(privateKey)); err != nil {
		return material{}, errKeyMismatch
	}
	if chain != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(chain)) {
		return material{}, errors.New("the certificate chain could not be parsed")
	}
	m := material{body: body, chain: chain, leaf: leaf}
	if name := leaf.Subject.CommonName; name != "" {
		m.names = []string{name}
	}
	m.names = lowerNames(append(m.names, leaf.DNSNames...))
	switch key := leaf.PublicKey.(type) {
	case *rsa.PublicKey:
		m.key = acmtypes.KeyAlgorithm(fmt.Sprintf("RSA_%d", key.N.BitLen()))
	case *ecdsa.PublicKey:
		bits := key.Params().BitSize
		m.key = cmp.Or(map[int]acmtypes.KeyAlgorithm{256: acmtypes.KeyAlgorithmEcPrime256v1}[bits],
			acmtypes.KeyAlgorithm(fmt.Sprintf("EC_secp%dr1", bits)))
	}
	if sharedKeys[m.key] == nil {
		return material{}, errors.New("the key algorithm is not supported")
	}
	return m, nil
}

func lowerNames(names []string) []string {
	var lower []string
	for _, name := range names {
		lower = union(lower, strings.ToLower(name))
	}
	return lower
}
