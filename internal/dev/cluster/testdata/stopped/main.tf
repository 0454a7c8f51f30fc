resource "kubernetes_config_map_v1" "denied" {
  metadata {
    name      = "app"
    namespace = "denied"
  }
}

resource "kubernetes_config_map_v1" "forbidden" {
  provider = kubernetes.guest
  metadata {
    name      = "app"
    namespace = "forbidden"
  }
}

resource "kubernetes_config_map_v1" "exists" {
  metadata {
    name      = "app"
    namespace = "exists"
  }
}

resource "kubernetes_config_map_v1" "full" {
  metadata {
    name      = "app"
    namespace = "full"
  }
}

resource "kubernetes_config_map_v1" "lost" {
  metadata {
    generate_name = "app-"
    namespace     = "lost"
    labels        = local.first
  }
}

resource "kubernetes_manifest" "invalid" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "app", namespace = "invalid" }
    data       = { "connection refused" = "is no key" }
  }
}

resource "helm_release" "not_atomic" {
  name      = "app"
  namespace = "not-atomic"
  chart     = "../charts/app"
}

resource "helm_release" "no_kind" {
  name      = "gadget"
  namespace = "no-kind"
  chart     = "../charts/gadget"
  values    = [yamlencode({ group = "absent.example.com" })]
}

# The role lets this other user make a daemon set, but not watch its rollout.
provider "kubernetes" {
  alias                  = "blind"
  host                   = var.host
  cluster_ca_certificate = var.ca
  token                  = var.blind_token
}

variable "blind_token" {}

resource "kubernetes_role_binding_v1" "blind" {
  metadata {
    name      = "blind"
    namespace = "blind"
  }
  subject {
    kind = "User"
    name = "blind"
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = "guest"
  }
}

resource "kubernetes_daemon_set_v1" "blind" {
  provider = kubernetes.blind
  metadata {
    name      = "agent"
    namespace = kubernetes_role_binding_v1.blind.metadata[0].namespace
    labels    = local.first
  }
  spec {
    selector { match_labels = local.first }
    template {
      metadata { labels = local.first }
      spec {
        container {
          name  = "agent"
          image = "never-pulled"
        }
      }
    }
  }
}
