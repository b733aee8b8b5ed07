// Package opcache declares the settings of the JIT, which reads them when an engine starts.
//
// They belong to Core: a script that finds Zend OPcache loaded goes on to call its functions.
//
//php:extension Core
package opcache

import "github.com/tusker-php/tusker/internal/vm"

//php:ini
var settings = []vm.Setting{
	{Name: "opcache.jit", Default: "on", Access: vm.AccessSystem},
	{Name: "tusker.jit_debug", Access: vm.AccessSystem},
	{Name: "tusker.jit_eager", Default: "0", Access: vm.AccessSystem},
	{Name: "tusker.jit_stress", Default: "0", Access: vm.AccessSystem},
	{Name: "tusker.jit_tier", Default: "optimized", Access: vm.AccessSystem},
}
