package bytecode

import "github.com/tusker-php/tusker/internal/value"

// Find gives the target for a value that is no reference.
func (t *SwitchTable) Find(v value.Value) int32 {
	for i, key := range t.Keys {
		if key.Tag() == v.Tag() && (key.Bits() == v.Bits() || v.IsString() && key.View() == v.View()) {
			return t.Targets[i]
		}
	}
	return t.Default
}
