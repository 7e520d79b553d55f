package layer

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
	"neuralis/internal/pinned"
)

var (
	curvePackages  = []pinned.Package{pinned.NobleCurves, pinned.NobleHashes}
	cipherPackages = []pinned.Package{pinned.NobleCiphers}
)

// cryptoFeatures are the signatures and ciphers. Without one, crypto.subtle and node:crypto refuse what it has by name.
var cryptoFeatures = []Feature{
	subtleAlgorithm("rsa", curvePackages, "RSASSA-PKCS1-v1_5", "RSA-PSS"),
	subtleAlgorithm("ecdsa", curvePackages, "ECDSA"),
	subtleAlgorithm("ed25519", curvePackages, "Ed25519"),
	subtleAlgorithm("aes", cipherPackages, "AES-GCM", "AES-CBC"),
	{
		Name: "node:crypto's signatures", File: "node/crypto-signatures.ts", OnlyWith: moduleExpression("crypto"),
		Uses: strings.Fields(nodeSigns + ` .createSign .createVerify .createPrivateKey .createPublicKey .generateKeyPair .generateKeyPairSync
			.getCurves .RSA_PKCS1_PSS_PADDING KeyObject.RSASSA-PKCS1-v1_5 KeyObject.RSA-PSS KeyObject.ECDSA KeyObject.Ed25519`),
		Needs: []string{"node:crypto"}, Packages: curvePackages,
	},
	{
		Name: "node:crypto's ciphers", File: "node/crypto-ciphers.ts", OnlyWith: moduleExpression("crypto"),
		Uses:  strings.Fields(".createCipheriv .createDecipheriv .getCiphers"),
		Needs: []string{"node:crypto", "node:string_decoder"}, Packages: cipherPackages,
	},
}

// subtleAlgorithm returns the row of a file that code reaches with crypto.subtle and a string that names one of its algorithms.
func subtleAlgorithm(file string, packages []pinned.Package, names ...string) Feature {
	feature := Feature{Name: names[0], File: "crypto/algorithms/" + file + ".ts", Needs: []string{"subtle"}, Packages: packages, Types: "crypto.d.ts"}
	for _, name := range names {
		feature.Uses = append(feature.Uses, "subtle."+name, "subtle."+strings.ToLower(name), "subtle."+strings.ToUpper(name))
	}
	return feature
}

// nodeSigns is the use that stands for node:crypto's own sign and verify. Too many other objects have members of those names.
const nodeSigns = "node:crypto#sign"

// esbuildsCrypto matches the variables in which a bundle has that module, or the function that loads it.
var esbuildsCrypto = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(import|require)_(node_)?crypto\d*$`) })

// cryptoHolders are the names of other variables that have been given node:crypto.
type cryptoHolders map[string]bool

// signsAt reports whether a node takes sign or verify from node:crypto. It must see a script's nodes in order.
func (h cryptoHolders) signsAt(node js.INode) bool {
	isSigning := func(key []byte) bool {
		return slices.Contains([]string{"sign", "verify"}, strings.Trim(string(key), `"'`))
	}
	var target, value js.INode
	switch n := node.(type) {
	case *js.BindingElement:
		target, value = n.Binding, n.Default
	case *js.BinaryExpr:
		if n.Op == js.EqToken {
			target, value = n.X, n.Y
		}
	default:
		object, key := jsast.Member(node)
		return object != nil && h.holds(object) && isSigning(jsast.Literal(key))
	}
	if !h.holds(value) {
		return false
	} else if pattern, ok := target.(*js.BindingObject); ok {
		return slices.ContainsFunc(pattern.List, func(item js.BindingObjectItem) bool { return isSigning(jsast.Key(item.Key)) })
	} else if variable, ok := target.(*js.Var); ok {
		h[string(variable.Data)] = true
	}
	return false
}

// holds reports whether an expression gives node:crypto, as a bundle spells import, import() and require.
func (h cryptoHolders) holds(node js.INode) bool {
	switch n := node.(type) {
	case *js.Var:
		return h[string(n.Data)] || bytes.Contains(n.Data, []byte("_crypto")) && esbuildsCrypto().Match(n.Data)
	case *js.DotExpr:
		return string(jsast.Literal(n.Y)) == "default" && h.holds(n.X)
	case *js.CallExpr:
		return jsast.Is[*js.Var](n.X) && h.holds(n.X) || len(n.Args.List) > 0 && h.holds(n.Args.List[0].Value)
	case *js.ArrowFunc:
		return len(n.Body.List) == 1 && h.holds(n.Body.List[0])
	case *js.ReturnStmt:
		return h.holds(n.Value)
	case *js.GroupExpr:
		return h.holds(n.X)
	case *js.UnaryExpr:
		return n.Op == js.AwaitToken && h.holds(n.X)
	}
	return false
}
