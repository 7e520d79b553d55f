package bundle

// SecretsModule is the name under which authors import secretsFile, of guest/pdk.
const (
	SecretsModule = ownNamespace + ":secrets"
	secretsFile   = "secrets.ts"
)

// SecretFunctions returns the bundle's names for the functions of SecretsModule that the code uses. esbuild may have renamed them.
func (p *Program) SecretFunctions() (names []string) {
	for _, file := range p.sections {
		if file.name == ownNamespace+":"+secretsFile {
			names = append(names, namesIn(p.text[file.start:file.end]).Declared...)
		}
	}
	return names
}
