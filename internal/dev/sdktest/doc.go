// Package sdktest tests the retry packages against real AWS service clients.
// Beside those packages, the tests would add the clients to every adopter's go.sum.
package sdktest
