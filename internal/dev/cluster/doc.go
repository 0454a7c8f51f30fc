// Package cluster tests exec with the real kubernetes and helm providers, against
// etcd and kube-apiserver on loopback. Run it with make test-cluster.
//
// No controller runs. A test does a controller's work once the server has refused
// the provider, so every race is lost at first and none depends on a clock.
package cluster
