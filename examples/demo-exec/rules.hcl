retry {
  rule {
    name     = "toy-role-not-visible"
    message  = "role \\S+ does not exist"
    recently = ["created"]
    budget   = "1m"
    reason   = "A new role is not visible yet."
  }
}
