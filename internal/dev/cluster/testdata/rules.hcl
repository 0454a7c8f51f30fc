retry {
  max_wait = "200ms"
}
