// Package wraptest runs settletest under terraform-plugin-testing and the real CLI.
// Beside that package, the tests would add SDKv2 to every adopter's go.sum.
package wraptest
