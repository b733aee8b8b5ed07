package system

import (
	"iter"
	"os"
	"strconv"
	"strings"
)

// Accounts is the file that lists the system's users or groups.
type Accounts string

// The two lists of accounts.
const (
	Users  Accounts = "/etc/passwd"
	Groups Accounts = "/etc/group"
)

// Account is the fields of a user or group, in the order of its file. There are at
// least seven.
type Account []string

// ID is the account's number.
func (a Account) ID() int {
	id, _ := strconv.Atoi(a[2])
	return id
}

// ByName finds an account, or gives nil.
func (t Accounts) ByName(name string) Account { return t.find(0, name) }

// ByID finds an account, or gives nil.
func (t Accounts) ByID(id int64) Account { return t.find(2, strconv.FormatInt(id, 10)) }

func (t Accounts) find(field int, want string) Account {
	for a := range t.All() {
		if a[field] == want {
			return a
		}
	}
	return nil
}

// All yields every account.
func (t Accounts) All() iter.Seq[Account] {
	return func(yield func(Account) bool) {
		data, _ := os.ReadFile(string(t))
		for line := range strings.Lines(string(data)) {
			if fields := strings.Split(strings.TrimSuffix(line, "\n"), ":"); len(fields) >= 4 && !yield(append(fields, "", "", "")) {
				return
			}
		}
	}
}
