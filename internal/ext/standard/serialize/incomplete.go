package serialize

import (
	"fmt"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const (
	incompleteClass = "__PHP_Incomplete_Class"
	incompleteName  = "__PHP_Incomplete_Class_Name" // the property that names the missing class
)

//php:class #[AllowDynamicProperties] final class __PHP_Incomplete_Class
//php:handlers incompleteHandlers
var incompleteHandlers = vm.Handlers{
	ReadProp: func(m *vm.VM, o *value.Object, _ *value.String, mode bytecode.Mode) (value.Value, bool) {
		if mode >= bytecode.Write && mode <= bytecode.ForUnset {
			return value.Undef, refuse(m, o, "modify a property")
		}
		m.Warn("%s", complaint(o, "access a property"))
		return value.Null, true
	},
	HasProp: func(m *vm.VM, o *value.Object, _ *value.String, _ vm.PropTest) (has, done bool) {
		m.Warn("%s", complaint(o, "access a property"))
		return false, true
	},
	WriteProp: func(m *vm.VM, o *value.Object, _ *value.String, _ value.Value) bool {
		return refuse(m, o, "modify a property")
	},
	UnsetProp: func(m *vm.VM, o *value.Object, _ *value.String) bool { return refuse(m, o, "modify a property") },
	Method: func(m *vm.VM, o *value.Object, _ string, _ *vm.Callable) bool {
		return !refuse(m, o, "call a method")
	},
}

// missingClass gives the name of the class that an incomplete object stands in for.
func missingClass(o *value.Object, otherwise string) string {
	if props := o.Dynamic(); props != nil && props.GetStr(incompleteName).IsString() {
		return props.GetStr(incompleteName).View()
	}
	return otherwise
}

func complaint(o *value.Object, action string) string {
	return fmt.Sprintf(`The script tried to %s on an incomplete object. Please ensure that the class definition "%s" of the object `+
		"you are trying to operate on was loaded _before_ unserialize() gets called or provide an autoloader to load the class definition",
		action, missingClass(o, "unknown"))
}

func refuse(m *vm.VM, o *value.Object, action string) bool {
	return m.Throw("Error", "%s", complaint(o, action)) != nil
}
