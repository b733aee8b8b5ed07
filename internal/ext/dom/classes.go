package dom

// The classes of nodes. Their properties are all computed; see getProperty.

//php:class interface DOMParentNode
//php:member public function append(...$nodes): void
//php:member public function prepend(...$nodes): void
//php:member public function replaceChildren(...$nodes): void

//php:class interface DOMChildNode
//php:member public function remove(): void
//php:member public function before(...$nodes): void
//php:member public function after(...$nodes): void
//php:member public function replaceWith(...$nodes): void

//php:class class DOMNode
//php:handlers nodeHandlers
//php:member public const int DOCUMENT_POSITION_DISCONNECTED = 1
//php:member public const int DOCUMENT_POSITION_PRECEDING = 2
//php:member public const int DOCUMENT_POSITION_FOLLOWING = 4
//php:member public const int DOCUMENT_POSITION_CONTAINS = 8
//php:member public const int DOCUMENT_POSITION_CONTAINED_BY = 16
//php:member public const int DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC = 32
//php:member public string $nodeName
//php:member public ?string $nodeValue
//php:member public int $nodeType
//php:member public ?DOMNode $parentNode
//php:member public ?DOMElement $parentElement
//php:member public DOMNodeList $childNodes
//php:member public ?DOMNode $firstChild
//php:member public ?DOMNode $lastChild
//php:member public ?DOMNode $previousSibling
//php:member public ?DOMNode $nextSibling
//php:member public ?DOMNamedNodeMap $attributes
//php:member public bool $isConnected
//php:member public ?DOMDocument $ownerDocument
//php:member public ?string $namespaceURI
//php:member public string $prefix
//php:member public ?string $localName
//php:member public ?string $baseURI
//php:member public string $textContent

//php:class class DOMNameSpaceNode
//php:handlers nodeHandlers
//php:member public string $nodeName
//php:member public ?string $nodeValue
//php:member public int $nodeType
//php:member public string $prefix
//php:member public ?string $localName
//php:member public ?string $namespaceURI
//php:member public bool $isConnected
//php:member public ?DOMDocument $ownerDocument
//php:member public ?DOMNode $parentNode
//php:member public ?DOMElement $parentElement

//php:class class DOMDocumentFragment extends DOMNode implements DOMParentNode
//php:member public ?DOMElement $firstElementChild
//php:member public ?DOMElement $lastElementChild
//php:member public int $childElementCount

//php:class class DOMDocument extends DOMNode implements DOMParentNode
//php:member public ?DOMDocumentType $doctype
//php:member public DOMImplementation $implementation
//php:member public ?DOMElement $documentElement
//php:member public ?string $actualEncoding
//php:member public ?string $encoding
//php:member public ?string $xmlEncoding
//php:member public bool $standalone
//php:member public bool $xmlStandalone
//php:member public ?string $version
//php:member public ?string $xmlVersion
//php:member public bool $strictErrorChecking
//php:member public ?string $documentURI
//php:member public mixed $config
//php:member public bool $formatOutput
//php:member public bool $validateOnParse
//php:member public bool $resolveExternals
//php:member public bool $preserveWhiteSpace
//php:member public bool $recover
//php:member public bool $substituteEntities
//php:member public ?DOMElement $firstElementChild
//php:member public ?DOMElement $lastElementChild
//php:member public int $childElementCount

//php:class class DOMCharacterData extends DOMNode implements DOMChildNode
//php:member public string $data
//php:member public int $length
//php:member public ?DOMElement $previousElementSibling
//php:member public ?DOMElement $nextElementSibling

//php:class class DOMAttr extends DOMNode
//php:member public string $name
//php:member public bool $specified
//php:member public string $value
//php:member public ?DOMElement $ownerElement
//php:member public mixed $schemaTypeInfo

//php:class class DOMElement extends DOMNode implements DOMParentNode, DOMChildNode
//php:member public string $tagName
//php:member public string $className
//php:member public string $id
//php:member public mixed $schemaTypeInfo
//php:member public ?DOMElement $firstElementChild
//php:member public ?DOMElement $lastElementChild
//php:member public int $childElementCount
//php:member public ?DOMElement $previousElementSibling
//php:member public ?DOMElement $nextElementSibling

//php:class class DOMText extends DOMCharacterData
//php:member public string $wholeText

//php:class class DOMComment extends DOMCharacterData

//php:class class DOMCdataSection extends DOMText

//php:class class DOMDocumentType extends DOMNode
//php:member public string $name
//php:member public DOMNamedNodeMap $entities
//php:member public DOMNamedNodeMap $notations
//php:member public string $publicId
//php:member public string $systemId
//php:member public ?string $internalSubset

//php:class class DOMNotation extends DOMNode
//php:member public string $publicId
//php:member public string $systemId

//php:class class DOMEntity extends DOMNode
//php:member public ?string $publicId
//php:member public ?string $systemId
//php:member public ?string $notationName
//php:member public ?string $actualEncoding
//php:member public ?string $encoding
//php:member public ?string $version

//php:class class DOMEntityReference extends DOMNode

//php:class class DOMProcessingInstruction extends DOMNode
//php:member public string $target
//php:member public string $data
