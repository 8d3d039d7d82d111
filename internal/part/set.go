package part

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Set returns a copy of v changed by assignments such as "layers.0.units=4". A value is JSON, or
// else a string; null removes a key.
func Set[T any](v T, assignments ...string) (T, error) {
	var changed T
	tree, err := encode("", reflect.ValueOf(v), 0)
	if err != nil {
		return changed, err
	}
	for _, assignment := range assignments {
		path, text, ok := strings.Cut(assignment, "=")
		if path = strings.TrimSpace(path); !ok || path == "" {
			return changed, fmt.Errorf("%q must be PATH=VALUE, as in layers.0.units=4", assignment)
		}
		keys := strings.Split(strings.NewReplacer("[", ".", "]", "").Replace(path), ".")
		if len(keys) > maxDepth {
			return changed, fmt.Errorf("a path has at most %d keys", maxDepth)
		}
		if tree, err = set("", tree, keys, parseLoosely(strings.TrimSpace(text))); err != nil {
			return changed, err
		}
	}
	return changed, decode("", tree, reflect.ValueOf(&changed).Elem(), Option{})
}

func set(path string, tree any, keys []string, value any) (any, error) {
	if len(keys) == 0 {
		return value, nil
	}
	key, rest := keys[0], keys[1:]
	position, notNumber := strconv.Atoi(key)
	if items, ok := tree.([]any); ok {
		if notNumber != nil || position < 0 || position >= len(items) {
			return nil, at(join(path, key), fmt.Errorf("no such item; the list has %d, counted from 0", len(items)))
		}
		item, err := set(join(path, key), items[position], rest, value)
		items[position] = item
		return items, err
	}
	members := spelledOut(tree)
	if key == "type" && len(rest) == 0 {
		members = retyped(members, value)
	}
	i := members.index(key)
	if i < 0 {
		i, members = len(members), append(members, member{key: key})
	}
	child, err := set(join(path, key), members[i].value, rest, value)
	members[i].value = child
	return members, err
}

// retyped drops the options of a part that only spell out the defaults of the type it is losing.
func retyped(members object, newType any) object {
	old := members.get("type")
	if name, ok := newType.(string); !ok || old == name {
		return members
	}
	mu.RLock()
	defer mu.RUnlock()
	for t, name := range names {
		if name != old {
			continue
		}
		for _, o := range Options(t) {
			members = slices.DeleteFunc(members, func(m member) bool {
				return m.key == o.Key && sameValue(m.value, o.Default())
			})
		}
	}
	return members
}

func sameValue(a, b any) bool {
	x, errA := strconv.ParseFloat(oneLine(a), 64)
	y, errB := strconv.ParseFloat(oneLine(b), 64)
	return oneLine(a) == oneLine(b) || errA == nil && errB == nil && x == y
}
