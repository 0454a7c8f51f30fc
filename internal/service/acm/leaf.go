package acm

import (
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"
)

// parseLeaf returns the first certificate in a PEM text, or nil. Validation is left to ACM.
func parseLeaf(body string) *x509.Certificate {
	block, _ := pem.Decode([]byte(strings.TrimSpace(body)))
	if block == nil {
		return nil
	}
	leaf, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return nil
	}
	return leaf
}

// describes reports whether ACM's description is certainly of this very certificate.
func describes(detail *types.CertificateDetail, leaf *x509.Certificate) bool {
	serial, ok := new(big.Int).SetString(strings.ReplaceAll(aws.ToString(detail.Serial), ":", ""), 16)
	return ok && leaf != nil && serial.Cmp(leaf.SerialNumber) == 0 && aws.ToTime(detail.NotAfter).Equal(leaf.NotAfter)
}

// keyAlgorithm names a certificate's kind of key as ACM does.
func keyAlgorithm(leaf *x509.Certificate) types.KeyAlgorithm {
	switch key := leaf.PublicKey.(type) {
	case *rsa.PublicKey:
		return types.KeyAlgorithm(fmt.Sprintf("RSA_%d", key.N.BitLen()))
	case *ecdsa.PublicKey:
		if bits := key.Params().BitSize; bits != 256 {
			return types.KeyAlgorithm(fmt.Sprintf("EC_secp%dr1", bits))
		}
		return types.KeyAlgorithmEcPrime256v1
	}
	return types.KeyAlgorithm(leaf.PublicKeyAlgorithm.String())
}

// dropsUsage reports whether next lacks a key usage of old that ACM insists on keeping. ACM lets any certificate
// drop client authentication, and an elliptic-curve one key encipherment.
func dropsUsage(old, next *x509.Certificate) bool {
	dropped := old.KeyUsage &^ next.KeyUsage
	if next.PublicKeyAlgorithm == x509.ECDSA {
		dropped &^= x509.KeyUsageKeyEncipherment
	}
	return dropped != 0 ||
		slices.ContainsFunc(old.ExtKeyUsage, func(usage x509.ExtKeyUsage) bool {
			return usage != x509.ExtKeyUsageClientAuth && !slices.Contains(next.ExtKeyUsage, usage)
		})
}
