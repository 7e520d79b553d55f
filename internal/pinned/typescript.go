package pinned

import "runtime"

// TypeScriptVersion is that of "typescript" in the repository's package.json.
const TypeScriptVersion = "7.1.2"

// TypeScripts has TypeScript's native compiler for each platform of a release. A release holds only its own.
// To get another platform's digest, unpack its tarball in node_modules and run the tests.
var TypeScripts = map[string]Package{
	"linux/amd64":   typeScript("linux-x64", "8a6b5753b069b620c14161c1c553eca991ff7ebedd0a53b2fd3fbc3a23879151"),
	"linux/arm64":   typeScript("linux-arm64", "15f4d57a4ee64045afc21c53f70b1a00ad20e5c731a96969bfd187e3ff4873fb"),
	"darwin/amd64":  typeScript("darwin-x64", "5f4750fafad03e1603d385b40a7ae50aa038bb73f34b4e177d69cf02ba593249"),
	"darwin/arm64":  typeScript("darwin-arm64", "3e45e8e5ba27fa0f1deacfd1c188250009387a4d2cb0da4dfb78d86136939c45"),
	"windows/amd64": typeScript("win32-x64", "379d626cfce3d093f04b07cb32793fe2710fb280ff7cff1b2931ca31566317d8"),
	"windows/arm64": typeScript("win32-arm64", "df5323becb42600d880ecc49a9d72b1282e5a115d511573ff09ec28907d57ca1"),
}

// TypeScript returns the compiler for this platform, if there is one.
func TypeScript() (Package, bool) {
	pkg, ok := TypeScripts[runtime.GOOS+"/"+runtime.GOARCH]
	return pkg, ok
}

func typeScript(platform, digest string) Package {
	return Package{Name: "@typescript/typescript-" + platform, Version: TypeScriptVersion, Keep: []string{"lib/"}, Digest: digest}
}
