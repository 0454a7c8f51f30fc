# "make demo" applies this with a toy provider, in whose cloud a new role stays
# hidden for a few seconds.

terraform {
  required_providers {
    toy = {
      source = "example.com/demo/toy"
    }
  }
}

resource "toy_role" "task" {
  name = "shop-task"
}

resource "toy_permission" "task" {
  for_each = toset(["logs", "queue"])

  name = each.key
  role = toy_role.task.name
}
