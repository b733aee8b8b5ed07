package value

import "unsafe"

// The layouts, for compiled code. Every counted value starts with a 32-bit count.
const (
	OffBits = int32(unsafe.Offsetof(Value{}.bits))
	OffTag  = int32(unsafe.Offsetof(Value{}.tag))

	OffStringHash = int32(unsafe.Offsetof(String{}.hash))
	OffStringLen  = int32(unsafe.Offsetof(String{}.len))
	OffStringSize = int32(unsafe.Offsetof(String{}.size))
	OffStringData = stringHeader
	TinyStride    = int32(unsafe.Sizeof(tinyString{})) // between the strings of Char
	StringHashBit = stringHashBit

	OffArrayFlags   = int32(unsafe.Offsetof(Array{}.flags))
	OffArrayBlock   = int32(unsafe.Offsetof(Array{}.block))
	OffArrayListLen = int32(unsafe.Offsetof(Array{}.listLen))
	OffArrayRoom    = int32(unsafe.Offsetof(Array{}.room))
	OffArrayData    = int32(unsafe.Offsetof(Array{}.data))
	OffArrayHashLen = int32(unsafe.Offsetof(Array{}.hashLen))
	OffArrayHoles   = int32(unsafe.Offsetof(Array{}.holes))
	OffArraySize    = int32(unsafe.Offsetof(Array{}.size))
	OffArrayPointer = int32(unsafe.Offsetof(Array{}.pointer))
	OffArrayNext    = int32(unsafe.Offsetof(Array{}.next))
	ArrayHeader     = arrayHeader
	ArrayOutside    = int64(arrayOutside)
	NoNextKey       = noNextKey

	OffBucketKey  = int32(unsafe.Offsetof(bucket{}.key))
	OffBucketHash = int32(unsafe.Offsetof(bucket{}.hash))
	OffBucketNext = int32(unsafe.Offsetof(bucket{}.next))
	BucketSize    = bucketSize
	LinkUnit      = linkUnit

	OffObjectID       = int32(unsafe.Offsetof(Object{}.id))
	OffObjectClass    = int32(unsafe.Offsetof(Object{}.Class))
	OffObjectFlags    = int32(unsafe.Offsetof(Object{}.Flags))
	OffObjectNumSlots = int32(unsafe.Offsetof(Object{}.numSlots))
	OffObjectDynamic  = int32(unsafe.Offsetof(Object{}.dynamic))
	OffObjectSlots    = objectHeader

	OffRefVal   = int32(unsafe.Offsetof(Ref{}.Val))
	OffRefTypes = int32(unsafe.Offsetof(Ref{}.Types))

	OffHeapLists   = int32(unsafe.Offsetof(Heap{}.Lists))
	OffHeapUsed    = int32(unsafe.Offsetof(Heap{}.Used))
	OffHeapObjects = int32(unsafe.Offsetof(Heap{}.objects) + unsafe.Offsetof(objectTable{}.entries))
	OffHeapFreeID  = int32(unsafe.Offsetof(Heap{}.objects) + unsafe.Offsetof(objectTable{}.free))
)
