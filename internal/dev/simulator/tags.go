package simulator

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

type tagSet map[string]string

// tag has the shape of every service's Tag type.
type tag struct{ Key, Value *string }

func tagsFrom[T any](list []T) tagSet {
	tags := tagSet{}
	for _, t := range *wire.Convert[[]tag](list) {
		tags[aws.ToString(t.Key)] = aws.ToString(t.Value)
	}
	return tags
}

func tagList[T any](tags tagSet) []T {
	list := []tag{}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, tag{&key, new(tags[key])})
	}
	return *wire.Convert[[]T](list)
}

func (t tagSet) remove(keys ...string) {
	for _, key := range keys {
		delete(t, key)
	}
}

func (s scope) checkTags(tags tagSet) error {
	if len(tags) > 50 {
		return s.invalid("A resource can have at most 50 tags")
	}
	for key, value := range tags {
		if key == "" || utf8.RuneCountInString(key) > 128 || utf8.RuneCountInString(value) > 256 {
			return s.invalid("Tag '%s' is not valid: a key has 1 to 128 characters and a value at most 256", key)
		}
		if strings.HasPrefix(strings.ToLower(key), "aws:") {
			return s.invalid("Tag keys starting with 'aws:' are reserved for internal use")
		}
	}
	return nil
}

func (s scope) addTags(r *record, tags tagSet) error {
	merged := tagSet{}
	maps.Copy(merged, r.tags)
	maps.Copy(merged, tags)
	if err := s.checkTags(merged); err != nil {
		return err
	}
	r.tags = merged
	return nil
}
