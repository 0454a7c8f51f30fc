terraform {
  required_providers {
    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
    helm       = { source = "registry.terraform.io/hashicorp/helm" }
  }
}

variable "host" {}
variable "ca" {}
variable "admin_token" {}
variable "guest_token" {}

provider "kubernetes" {
  host                   = var.host
  cluster_ca_certificate = var.ca
  token                  = var.admin_token
}

provider "kubernetes" {
  alias                  = "guest"
  host                   = var.host
  cluster_ca_certificate = var.ca
  token                  = var.guest_token
}

provider "helm" {
  kubernetes = {
    host                   = var.host
    cluster_ca_certificate = var.ca
    token                  = var.admin_token
  }
}

locals {
  first = { revision = "1" }
}
