// Package part keeps the registries of layers, losses and the like, and turns specs made of them
// from JSON into Go values and back.
//
// A part's options are its struct's fields, described by tags:
//
//	json      the key
//	doc       one line for `nnctl parts` and for editors
//	default   the value of an absent key, and of a field left zero in Go
//	required  "true" if the key must be there
//	example   a typical value, which a required key should have
//	enum      the allowed strings, with commas between
//	min, max, above, below  bounds on numbers, also inside lists and maps
package part

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A Family is the registered implementations of one interface.
type Family struct {
	Name  string
	kinds map[string]Kind
}

// A Kind is one registered part.
type Kind struct {
	Name, Doc string
	Type      reflect.Type // a struct
}

var (
	mu       sync.RWMutex
	families = map[reflect.Type]*Family{}
	names    = map[reflect.Type]string{}
)

// NewFamily starts the registry of interface T. Name is what messages call its members.
func NewFamily[T any](name string) *Family {
	mu.Lock()
	defer mu.Unlock()
	f := &Family{Name: name, kinds: map[string]Kind{}}
	families[reflect.TypeFor[T]()] = f
	return f
}

// Register adds the struct type of example. It panics on a mistake of the programmer's.
func (f *Family) Register(name, doc string, example any) {
	mu.Lock()
	defer mu.Unlock()
	t := structOf(example)
	if t == nil {
		panic(fmt.Sprintf("%s %q must be a struct or a pointer to one", f.Name, name))
	}
	if _, taken := f.kinds[name]; taken {
		panic(fmt.Sprintf("%s %q is registered twice", f.Name, name))
	}
	if other, taken := names[t]; taken {
		panic(fmt.Sprintf("%s is registered as both %q and %q", t, other, name))
	}
	f.kinds[name] = Kind{name, doc, t}
	names[t] = name
}

// Names lists the family's members in alphabetical order.
func (f *Family) Names() []string {
	mu.RLock()
	defer mu.RUnlock()
	return slices.Sorted(maps.Keys(f.kinds))
}

// Kind finds a member by name.
func (f *Family) Kind(name string) (Kind, bool) {
	mu.RLock()
	defer mu.RUnlock()
	k, ok := f.kinds[name]
	return k, ok
}

func (f *Family) members() []Kind {
	mu.RLock()
	defer mu.RUnlock()
	return slices.SortedFunc(maps.Values(f.kinds), func(a, b Kind) int { return strings.Compare(a.Name, b.Name) })
}

// Families lists the registries of the packages in this program, in alphabetical order.
func Families() []*Family {
	mu.RLock()
	defer mu.RUnlock()
	return slices.SortedFunc(maps.Values(families), func(a, b *Family) int { return strings.Compare(a.Name, b.Name) })
}

// FamilyOf returns the family of an interface type, or nil.
func FamilyOf(t reflect.Type) *Family {
	mu.RLock()
	defer mu.RUnlock()
	return families[t]
}

// Name returns the name under which v's type is registered, or "".
func Name(v any) string {
	mu.RLock()
	defer mu.RUnlock()
	return names[structOf(v)]
}

func structOf(v any) reflect.Type {
	t := reflect.TypeOf(v)
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	return t
}
