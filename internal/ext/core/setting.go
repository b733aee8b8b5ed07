package core

import "github.com/tusker-php/tusker/internal/vm"

//php:ini
var settings = []vm.Setting{
	{Name: "short_open_tag", Default: "1", Access: vm.AccessPerDir | vm.AccessSystem},
}
