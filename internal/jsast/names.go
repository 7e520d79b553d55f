package jsast

import "github.com/tdewolff/parse/v2/js"

// Binding returns the one node that stands for a variable in every scope.
func Binding(variable *js.Var) *js.Var {
	for variable.Link != nil {
		variable = variable.Link
	}
	return variable
}

// Global returns the name of a variable that the script does not declare, and "" for any other node.
func Global(node js.INode) string {
	if variable, ok := node.(*js.Var); ok && Binding(variable).Decl == js.NoDecl {
		return string(variable.Data)
	}
	return ""
}

// Name returns "a" for a variable, "a.b.c" for a member of one, and otherwise "".
func Name(node js.INode) string {
	if variable, ok := node.(*js.Var); ok {
		return string(variable.Data)
	} else if dot, ok := node.(*js.DotExpr); ok {
		if object := Name(dot.X); object != "" {
			return object + "." + string(Literal(dot.Y))
		}
	}
	return ""
}

// Member splits object.key and object[key]. The object is nil for any other node.
func Member(node js.INode) (object, key js.IExpr) {
	switch access := node.(type) {
	case *js.DotExpr:
		return access.X, access.Y
	case *js.IndexExpr:
		return access.X, access.Y
	}
	return nil, nil
}

// Key returns the token of a property's name, or nil if that is not known before the code runs.
func Key(name *js.PropertyName) []byte {
	if name == nil {
		return nil
	} else if name.IsComputed() {
		return Literal(name.Computed)
	}
	return name.Literal.Data
}

// A Declaration is one name that a statement declares.
type Declaration struct {
	Name    *js.Var
	Mutable bool     // it is declared with let or var
	Value   js.IExpr // nil for a function, a class or a part of a destructuring
}

// Declarations lists the names that a declaration, or an export of one, declares.
func Declarations(statement js.INode) (declared []Declaration) {
	switch node := statement.(type) {
	case *js.ExportStmt:
		if !node.Default {
			return Declarations(node.Decl)
		}
	case *js.FuncDecl:
		return []Declaration{{Name: node.Name}}
	case *js.ClassDecl:
		return []Declaration{{Name: node.Name}}
	case *js.VarDecl:
		for _, element := range node.List {
			if !Is[*js.Var](element.Binding) {
				element.Default = nil
			}
			for _, name := range Targets(element.Binding) {
				declared = append(declared, Declaration{name, node.TokenType != js.ConstToken, element.Default})
			}
		}
	}
	return declared
}

// Targets lists the variables that a pattern binds, or that the left side of an assignment sets.
func Targets(pattern js.INode) (variables []*js.Var) {
	Walk(pattern, func(node js.INode, _ []js.INode) bool {
		switch node := node.(type) {
		case *js.Var:
			variables = append(variables, node)
		case *js.BindingElement: // in these three, a default is only read
			variables = append(variables, Targets(node.Binding)...)
		case *js.BinaryExpr:
			variables = append(variables, Targets(node.X)...)
		case *js.Property:
			variables = append(variables, Targets(node.Value)...)
		case *js.DotExpr, *js.IndexExpr, *js.PropertyName:
		default:
			return true
		}
		return false
	})
	return variables
}

// Assigned lists the variables that an assignment, an increment or the head of a loop sets.
func Assigned(node js.INode) []*js.Var {
	switch node := node.(type) {
	case *js.BinaryExpr:
		switch node.Op {
		case js.EqToken, js.AddEqToken, js.SubEqToken, js.MulEqToken, js.DivEqToken, js.ModEqToken, js.ExpEqToken, js.LtLtEqToken, js.GtGtEqToken,
			js.GtGtGtEqToken, js.BitAndEqToken, js.BitOrEqToken, js.BitXorEqToken, js.AndEqToken, js.OrEqToken, js.NullishEqToken:
			return Targets(node.X)
		}
	case *js.UnaryExpr:
		if node.Op == js.PreIncrToken || node.Op == js.PreDecrToken || node.Op == js.PostIncrToken || node.Op == js.PostDecrToken {
			return Targets(node.X)
		}
	case *js.ForInStmt:
		return Targets(node.Init)
	case *js.ForOfStmt:
		return Targets(node.Init)
	}
	return nil
}
