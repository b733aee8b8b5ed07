package bytecode

// ClassKind tells classes, interfaces, traits and enums apart.
type ClassKind uint8

const (
	KindClass ClassKind = iota
	KindInterface
	KindTrait
	KindEnum
)

// Class is a class as declared, before inheritance. Names are resolved.
type Class struct {
	Name          string // an anonymous class has PHP's generated name, NUL byte included
	Kind          ClassKind
	Flags         Flags // Abstract, Final, Readonly, Anonymous, Hoisted
	Unit          *Unit
	Line, EndLine int32
	Doc           Doc
	Attributes    []Attribute
	Parent        string
	Interfaces    []string // as written; the linker adds Stringable, UnitEnum and BackedEnum
	Traits        []string
	Aliases       []TraitAlias
	Precedences   []TraitPrecedence
	Backing       *Type // of a backed enum; the linker adds an enum's properties and methods
	Constants     []Constant
	Properties    []Property // promoted ones included, where their constructor stands
	Methods       []*Function
}

// Constant is a class constant or an enum case.
type Constant struct {
	Name       string
	Flags      Flags
	Line       int32
	Type       *Type
	Value      *Initializer // of a case: its backing value, or nil
	Doc        Doc
	Attributes []Attribute
}

// Property is a declared property.
type Property struct {
	Name       string
	Flags      Flags // with PHP's implied ones: ProtectedSet for public readonly, Final for private(set)
	Line       int32
	Type       *Type
	Default    *Initializer // nil if none is written
	Get, Set   *Function    // hooks; Set always has its parameter
	Doc        Doc
	Attributes []Attribute
}

// TraitAlias is "Trait::Method as Flags Alias"; Trait and Alias may be empty.
type TraitAlias struct {
	Trait, Method, Alias string
	Flags                Flags
}

// TraitPrecedence is "Trait::Method insteadof Excluded".
type TraitPrecedence struct {
	Trait, Method string
	Excluded      []string
}
