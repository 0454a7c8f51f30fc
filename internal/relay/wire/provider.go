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
