# Where it can, an object has a generated name, so that a doubled create would show.

variable "late_host" {}
variable "revision" { default = "1" }

provider "kubernetes" {
  alias                  = "late"
  host                   = var.late_host
  cluster_ca_certificate = var.ca
  token                  = var.admin_token
}

data "kubernetes_namespace_v1" "late" {
  count    = var.revision == "1" ? 1 : 0
  provider = kubernetes.late
  metadata { name = "default" }
}

# The provider keeps the error of its first contact for as long as its process lives.
resource "kubernetes_manifest" "late" {
  count    = var.revision == "2" ? 1 : 0
  provider = kubernetes.late
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "app", namespace = "late", labels = { revision = "2" } }
  }
}

resource "kubernetes_config_map_v1" "app" {
  for_each = { not-listening = "1", new-quota = "1", conflict = var.revision }
  metadata {
    generate_name = "app-"
    namespace     = each.key
    labels        = { revision = each.value }
  }
}

resource "kubernetes_manifest" "app" {
  for_each = { no-endpoints = "1", no-ca = var.revision }
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "app", namespace = each.key, labels = { revision = each.value } }
  }
}

resource "kubernetes_pod_v1" "app" {
  target_state = ["Pending"]
  metadata {
    name      = "app"
    namespace = "no-account"
    labels    = local.first
  }
  spec {
    automount_service_account_token = false
    container {
      name  = "app"
      image = "never-pulled"
    }
  }
}

resource "kubernetes_namespace_v1" "again" {
  metadata {
    name   = "terminating"
    labels = local.first
  }
}

resource "kubernetes_role_binding_v1" "guest" {
  metadata {
    name      = "guest"
    namespace = "new-binding"
  }
  subject {
    kind = "User"
    name = "guest"
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = "guest"
  }
}

resource "kubernetes_config_map_v1" "guest" {
  provider = kubernetes.guest
  metadata {
    generate_name = "app-"
    namespace     = kubernetes_role_binding_v1.guest.metadata[0].namespace
    labels        = local.first
  }
}

resource "helm_release" "app" {
  for_each        = { atomic = "1", replace = "1", upgrade-install = "1", upgrade = var.revision }
  name            = "app"
  namespace       = each.key
  chart           = "../charts/app"
  values          = [yamlencode({ revision = each.value })]
  atomic          = each.key == "atomic"
  replace         = each.key == "replace"
  upgrade_install = each.key == "upgrade-install"
}

resource "kubernetes_manifest" "definition" {
  manifest = yamldecode(replace(file("../charts/definition/templates/definition.yaml"), "released", "defined"))
}

data "kubernetes_resources" "gadgets" {
  depends_on  = [kubernetes_manifest.definition]
  api_version = "defined.example.com/v1"
  kind        = "Gadget"
  namespace   = "kinds"
}

resource "helm_release" "definition" {
  count     = var.revision == "2" ? 1 : 0
  name      = "definition"
  namespace = "kinds"
  chart     = "../charts/definition"
  wait      = false
}

resource "helm_release" "gadget" {
  count      = length(helm_release.definition)
  depends_on = [helm_release.definition]
  name       = "gadget"
  namespace  = "kinds"
  chart      = "../charts/gadget"
  values     = [yamlencode({ group = "released.example.com" })]
}
