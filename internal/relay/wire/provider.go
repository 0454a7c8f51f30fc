package wire

// ConfigureRequest is a request to configure a provider.
type ConfigureRequest struct {
	Config       Value
	Capabilities []byte // of the CLI
}

// ParseConfigureRequest decodes a request for [Configure].
func ParseConfigureRequest(data []byte) (ConfigureRequest, error) {
	m, err := Parse(data)
	return ConfigureRequest{Config: m.Bytes(configureConfig), Capabilities: m.Bytes(configureCapabilities)}, err
}

// SchemaIsOptional reports whether a response to [GetSchema] says that the
// provider's other processes will work without being asked for theirs.
func SchemaIsOptional(response []byte) bool {
	m, err := Parse(response)
	if err != nil {
		return false
	}
	capabilities, err := Parse(m.Bytes(schemaCapabilities))
	return err == nil && capabilities.Bool(capabilitySchemaOptional)
}
