module github.com/tusker-php/tusker

go 1.26
