// Package syntax turns PHP 8.5 source into tokens and into a syntax tree.
//
// The Lexer yields the same tokens as PHP's, and Parse reports the same errors
// on the same lines. Checks that PHP makes after parsing belong to package compile.
package syntax

// Token is a token's kind: a byte for one-character tokens, else the value of PHP's T_* constant.
type Token uint16

// Tokens that have no PHP constant.
const (
	EOF Token = 0
	// tError stands for text that the lexer refuses while parsing.
	tError Token = 256
)

// The tokens that PHP names, in PHP's order.
const (
	TLNumber Token = iota + 260
	TDNumber
	TString
	TNameFullyQualified
	TNameRelative
	TNameQualified
	TVariable
	TInlineHTML
	TEncapsed
	TConstantString
	TStringVarname
	TNumString
	TInclude
	TIncludeOnce
	TEval
	TRequire
	TRequireOnce
	TLogicalOr
	TLogicalXor
	TLogicalAnd
	TPrint
	TYield
	TYieldFrom
	TInstanceof
	TNew
	TClone
	TExit
	TIf
	TElseif
	TElse
	TEndif
	TEcho
	TDo
	TWhile
	TEndwhile
	TFor
	TEndfor
	TForeach
	TEndforeach
	TDeclare
	TEnddeclare
	TAs
	TSwitch
	TEndswitch
	TCase
	TDefault
	TMatch
	TBreak
	TContinue
	TGoto
	TFunction
	TFn
	TConst
	TReturn
	TTry
	TCatch
	TFinally
	TThrow
	TUse
	TInsteadof
	TGlobal
	TStatic
	TAbstract
	TFinal
	TPrivate
	TProtected
	TPublic
	TPrivateSet
	TProtectedSet
	TPublicSet
	TReadonly
	TVar
	TUnset
	TIsset
	TEmpty
	THaltCompiler
	TClass
	TTrait
	TInterface
	TEnum
	TExtends
	TImplements
	TNamespace
	TList
	TArray
	TCallable
	TLine
	TFile
	TDir
	TClassC
	TTraitC
	TMethodC
	TFuncC
	TPropertyC
	TNsC
	TAttribute
	TPlusEqual
	TMinusEqual
	TMulEqual
	TDivEqual
	TConcatEqual
	TModEqual
	TAndEqual
	TOrEqual
	TXorEqual
	TShiftLeftEqual
	TShiftRightEqual
	TCoalesceEqual
	TBooleanOr
	TBooleanAnd
	TIsEqual
	TIsNotEqual
	TIsIdentical
	TIsNotIdentical
	TIsSmallerOrEqual
	TIsGreaterOrEqual
	TSpaceship
	TShiftLeft
	TShiftRight
	TInc
	TDec
	TIntCast
	TDoubleCast
	TStringCast
	TArrayCast
	TObjectCast
	TBoolCast
	TUnsetCast
	TVoidCast
	TArrow
	TNullsafeArrow
	TDoubleArrow
	TComment
	TDocComment
	TOpenTag
	TOpenTagWithEcho
	TCloseTag
	TWhitespace
	TStartHeredoc
	TEndHeredoc
	TDollarCurly
	TCurlyOpen
	TDoubleColon
	TNsSeparator
	TEllipsis
	TCoalesce
	TPow
	TPowEqual
	TPipe
	TAmpersandVar
	TAmpersand
	TBadCharacter
)

// tokenInfo holds each token's constant name, and its spelling or its description in errors.
var tokenInfo = [...]struct{ name, text string }{
	{"T_LNUMBER", "integer"},
	{"T_DNUMBER", "floating-point number"},
	{"T_STRING", "identifier"},
	{"T_NAME_FULLY_QUALIFIED", "fully qualified name"},
	{"T_NAME_RELATIVE", "namespace-relative name"},
	{"T_NAME_QUALIFIED", "namespaced name"},
	{"T_VARIABLE", "variable"},
	{"T_INLINE_HTML", "T_INLINE_HTML"},
	{"T_ENCAPSED_AND_WHITESPACE", "string content"},
	{"T_CONSTANT_ENCAPSED_STRING", "quoted string"},
	{"T_STRING_VARNAME", "variable name"},
	{"T_NUM_STRING", "number"},
	{"T_INCLUDE", "include"},
	{"T_INCLUDE_ONCE", "include_once"},
	{"T_EVAL", "eval"},
	{"T_REQUIRE", "require"},
	{"T_REQUIRE_ONCE", "require_once"},
	{"T_LOGICAL_OR", "or"},
	{"T_LOGICAL_XOR", "xor"},
	{"T_LOGICAL_AND", "and"},
	{"T_PRINT", "print"},
	{"T_YIELD", "yield"},
	{"T_YIELD_FROM", "yield from"},
	{"T_INSTANCEOF", "instanceof"},
	{"T_NEW", "new"},
	{"T_CLONE", "clone"},
	{"T_EXIT", "exit"},
	{"T_IF", "if"},
	{"T_ELSEIF", "elseif"},
	{"T_ELSE", "else"},
	{"T_ENDIF", "endif"},
	{"T_ECHO", "echo"},
	{"T_DO", "do"},
	{"T_WHILE", "while"},
	{"T_ENDWHILE", "endwhile"},
	{"T_FOR", "for"},
	{"T_ENDFOR", "endfor"},
	{"T_FOREACH", "foreach"},
	{"T_ENDFOREACH", "endforeach"},
	{"T_DECLARE", "declare"},
	{"T_ENDDECLARE", "enddeclare"},
	{"T_AS", "as"},
	{"T_SWITCH", "switch"},
	{"T_ENDSWITCH", "endswitch"},
	{"T_CASE", "case"},
	{"T_DEFAULT", "default"},
	{"T_MATCH", "match"},
	{"T_BREAK", "break"},
	{"T_CONTINUE", "continue"},
	{"T_GOTO", "goto"},
	{"T_FUNCTION", "function"},
	{"T_FN", "fn"},
	{"T_CONST", "const"},
	{"T_RETURN", "return"},
	{"T_TRY", "try"},
	{"T_CATCH", "catch"},
	{"T_FINALLY", "finally"},
	{"T_THROW", "throw"},
	{"T_USE", "use"},
	{"T_INSTEADOF", "insteadof"},
	{"T_GLOBAL", "global"},
	{"T_STATIC", "static"},
	{"T_ABSTRACT", "abstract"},
	{"T_FINAL", "final"},
	{"T_PRIVATE", "private"},
	{"T_PROTECTED", "protected"},
	{"T_PUBLIC", "public"},
	{"T_PRIVATE_SET", "private(set)"},
	{"T_PROTECTED_SET", "protected(set)"},
	{"T_PUBLIC_SET", "public(set)"},
	{"T_READONLY", "readonly"},
	{"T_VAR", "var"},
	{"T_UNSET", "unset"},
	{"T_ISSET", "isset"},
	{"T_EMPTY", "empty"},
	{"T_HALT_COMPILER", "__halt_compiler"},
	{"T_CLASS", "class"},
	{"T_TRAIT", "trait"},
	{"T_INTERFACE", "interface"},
	{"T_ENUM", "enum"},
	{"T_EXTENDS", "extends"},
	{"T_IMPLEMENTS", "implements"},
	{"T_NAMESPACE", "namespace"},
	{"T_LIST", "list"},
	{"T_ARRAY", "array"},
	{"T_CALLABLE", "callable"},
	{"T_LINE", "__LINE__"},
	{"T_FILE", "__FILE__"},
	{"T_DIR", "__DIR__"},
	{"T_CLASS_C", "__CLASS__"},
	{"T_TRAIT_C", "__TRAIT__"},
	{"T_METHOD_C", "__METHOD__"},
	{"T_FUNC_C", "__FUNCTION__"},
	{"T_PROPERTY_C", "__PROPERTY__"},
	{"T_NS_C", "__NAMESPACE__"},
	{"T_ATTRIBUTE", "#["},
	{"T_PLUS_EQUAL", "+="},
	{"T_MINUS_EQUAL", "-="},
	{"T_MUL_EQUAL", "*="},
	{"T_DIV_EQUAL", "/="},
	{"T_CONCAT_EQUAL", ".="},
	{"T_MOD_EQUAL", "%="},
	{"T_AND_EQUAL", "&="},
	{"T_OR_EQUAL", "|="},
	{"T_XOR_EQUAL", "^="},
	{"T_SL_EQUAL", "<<="},
	{"T_SR_EQUAL", ">>="},
	{"T_COALESCE_EQUAL", "??="},
	{"T_BOOLEAN_OR", "||"},
	{"T_BOOLEAN_AND", "&&"},
	{"T_IS_EQUAL", "=="},
	{"T_IS_NOT_EQUAL", "!="},
	{"T_IS_IDENTICAL", "==="},
	{"T_IS_NOT_IDENTICAL", "!=="},
	{"T_IS_SMALLER_OR_EQUAL", "<="},
	{"T_IS_GREATER_OR_EQUAL", ">="},
	{"T_SPACESHIP", "<=>"},
	{"T_SL", "<<"},
	{"T_SR", ">>"},
	{"T_INC", "++"},
	{"T_DEC", "--"},
	{"T_INT_CAST", "(int)"},
	{"T_DOUBLE_CAST", "(float)"},
	{"T_STRING_CAST", "(string)"},
	{"T_ARRAY_CAST", "(array)"},
	{"T_OBJECT_CAST", "(object)"},
	{"T_BOOL_CAST", "(bool)"},
	{"T_UNSET_CAST", "(unset)"},
	{"T_VOID_CAST", "(void)"},
	{"T_OBJECT_OPERATOR", "->"},
	{"T_NULLSAFE_OBJECT_OPERATOR", "?->"},
	{"T_DOUBLE_ARROW", "=>"},
	{"T_COMMENT", "comment"},
	{"T_DOC_COMMENT", "doc comment"},
	{"T_OPEN_TAG", "open tag"},
	{"T_OPEN_TAG_WITH_ECHO", "<?="},
	{"T_CLOSE_TAG", "?>"},
	{"T_WHITESPACE", "whitespace"},
	{"T_START_HEREDOC", "heredoc start"},
	{"T_END_HEREDOC", "heredoc end"},
	{"T_DOLLAR_OPEN_CURLY_BRACES", "${"},
	{"T_CURLY_OPEN", "{$"},
	{"T_DOUBLE_COLON", "::"},
	{"T_NS_SEPARATOR", "\\"},
	{"T_ELLIPSIS", "..."},
	{"T_COALESCE", "??"},
	{"T_POW", "**"},
	{"T_POW_EQUAL", "**="},
	{"T_PIPE", "|>"},
	{"T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG", "&"},
	{"T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG", "&"},
	{"T_BAD_CHARACTER", "invalid character"},
}

// Name returns the name of PHP's constant for t, or "" if there is none.
func (t Token) Name() string {
	if t < TLNumber || t > TBadCharacter {
		return ""
	}
	return tokenInfo[t-TLNumber].name
}

// Text returns the canonical spelling of a keyword or operator, or a description of any other token.
func (t Token) Text() string {
	if t < TLNumber {
		return string(rune(t))
	}
	return tokenInfo[t-TLNumber].text
}

// hasFixedText reports whether Text is a spelling rather than a description.
func (t Token) hasFixedText() bool {
	return t < TLNumber || t >= TInclude && t != TStartHeredoc && t != TEndHeredoc && t != TBadCharacter
}

// isIdentifier reports whether t may name a member: a plain identifier or almost any keyword.
func (t Token) isIdentifier() bool {
	switch t {
	case TYieldFrom, THaltCompiler, TPrivateSet, TProtectedSet, TPublicSet:
		return false
	}
	return t == TString || t >= TInclude && t <= TNsC
}

func (t Token) isName() bool { return t >= TString && t <= TNameQualified }

// keyword returns the token for a word: TString unless the word is reserved.
func keyword(word string) Token {
	var lower [len("__halt_compiler")]byte
	if len(word) > len(lower) {
		return TString
	}
	for i := range len(word) {
		c := word[i]
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	switch string(lower[:len(word)]) {
	case "include":
		return TInclude
	case "include_once":
		return TIncludeOnce
	case "eval":
		return TEval
	case "require":
		return TRequire
	case "require_once":
		return TRequireOnce
	case "or":
		return TLogicalOr
	case "xor":
		return TLogicalXor
	case "and":
		return TLogicalAnd
	case "print":
		return TPrint
	case "yield":
		return TYield
	case "instanceof":
		return TInstanceof
	case "new":
		return TNew
	case "clone":
		return TClone
	case "exit", "die":
		return TExit
	case "if":
		return TIf
	case "elseif":
		return TElseif
	case "else":
		return TElse
	case "endif":
		return TEndif
	case "echo":
		return TEcho
	case "do":
		return TDo
	case "while":
		return TWhile
	case "endwhile":
		return TEndwhile
	case "for":
		return TFor
	case "endfor":
		return TEndfor
	case "foreach":
		return TForeach
	case "endforeach":
		return TEndforeach
	case "declare":
		return TDeclare
	case "enddeclare":
		return TEnddeclare
	case "as":
		return TAs
	case "switch":
		return TSwitch
	case "endswitch":
		return TEndswitch
	case "case":
		return TCase
	case "default":
		return TDefault
	case "match":
		return TMatch
	case "break":
		return TBreak
	case "continue":
		return TContinue
	case "goto":
		return TGoto
	case "function":
		return TFunction
	case "fn":
		return TFn
	case "const":
		return TConst
	case "return":
		return TReturn
	case "try":
		return TTry
	case "catch":
		return TCatch
	case "finally":
		return TFinally
	case "throw":
		return TThrow
	case "use":
		return TUse
	case "insteadof":
		return TInsteadof
	case "global":
		return TGlobal
	case "static":
		return TStatic
	case "abstract":
		return TAbstract
	case "final":
		return TFinal
	case "private":
		return TPrivate
	case "protected":
		return TProtected
	case "public":
		return TPublic
	case "readonly":
		return TReadonly
	case "var":
		return TVar
	case "unset":
		return TUnset
	case "isset":
		return TIsset
	case "empty":
		return TEmpty
	case "__halt_compiler":
		return THaltCompiler
	case "class":
		return TClass
	case "trait":
		return TTrait
	case "interface":
		return TInterface
	case "enum":
		return TEnum
	case "extends":
		return TExtends
	case "implements":
		return TImplements
	case "namespace":
		return TNamespace
	case "list":
		return TList
	case "array":
		return TArray
	case "callable":
		return TCallable
	case "__line__":
		return TLine
	case "__file__":
		return TFile
	case "__dir__":
		return TDir
	case "__class__":
		return TClassC
	case "__trait__":
		return TTraitC
	case "__method__":
		return TMethodC
	case "__function__":
		return TFuncC
	case "__property__":
		return TPropertyC
	case "__namespace__":
		return TNsC
	}
	return TString
}

// labelBytes is 1 for a byte that may start an identifier, 2 for a digit, else 0.
const labelBytes = "" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x00\x00\x00\x00\x00\x00" +
	"\x00\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x00\x00\x00\x00\x01" +
	"\x00\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x00\x00\x00\x00\x00" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01"

func isLabelStart(c byte) bool { return labelBytes[c] == 1 }
func isLabelByte(c byte) bool  { return labelBytes[c] != 0 }
func isDigit(c byte) bool      { return c-'0' < 10 }
func isSpace(c byte) bool      { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
