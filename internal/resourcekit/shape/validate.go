package shape

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
)

// FieldError is an error that one field of an object is to blame for.
type FieldError struct {
	Name string
	Err  error
}

func (e *FieldError) Error() string { return e.Err.Error() }
func (e *FieldError) Unwrap() error { return e.Err }

// place says where a value is. Terraform can point no deeper than at a set, but the name goes on.
type place struct {
	path  path.Path
	name  string
	inSet bool
}

func (p place) field(name string) place {
	if !p.inSet {
		p.path = p.path.AtName(name)
	}
	p.name = strings.TrimPrefix(p.name+"."+name, ".")
	return p
}

func (p place) block(s *Spec, i int) place {
	if p.inSet = p.inSet || s.Kind == Set; !p.inSet && s.Kind == List {
		p.path = p.path.AtListIndex(i)
	}
	return p
}

func (p place) report(diags *diag.Diagnostics, err error) {
	if blamed, ok := errors.AsType[*FieldError](err); ok {
		p = p.field(blamed.Name)
	}
	switch {
	case err == nil:
	case p.name == "":
		diags.AddError("Invalid combination of arguments", err.Error()+".")
	default:
		diags.AddAttributeError(p.path, "Invalid "+p.name, p.name+": "+err.Error()+".")
	}
}

// walk visits the object v and every configurable block in it that is known.
func (o *Object) walk(v Value, at place, visit func(*Object, Value, place)) {
	if !v.IsPresent() {
		return
	}
	visit(o, v, at)
	for _, s := range o.Fields {
		if s.Object != nil && !s.ReadOnly {
			for i, block := range s.blocks(v.Get(s.Name)) {
				s.Object.walk(block, at.field(s.Name).block(s, i), visit)
			}
		}
	}
}

// Validate checks what is known of a configuration. Terraform asks again once more is.
func (o *Object) Validate(config Value) diag.Diagnostics {
	var diags diag.Diagnostics
	o.walk(config, place{path: path.Empty()}, func(o *Object, v Value, at place) {
		for _, s := range o.Fields {
			at.field(s.Name).report(&diags, s.validate(v.Get(s.Name)))
		}
		for _, check := range o.Checks {
			at.report(&diags, check(v))
		}
	})
	return diags
}

// ValidateInRegion runs the checks that depend on the resource's region, which only a plan knows.
func (o *Object) ValidateInRegion(config Value, region string) diag.Diagnostics {
	var diags diag.Diagnostics
	o.walk(config, place{path: path.Empty()}, func(o *Object, v Value, at place) {
		for _, s := range o.Fields {
			if text := v.Get(s.Name).text; s.InRegion != nil && text != "" && s.applies(v) {
				at.field(s.Name).report(&diags, s.InRegion(text, region))
			}
		}
	})
	return diags
}

func (s *Spec) validate(v Value) error {
	if !v.IsKnown() || s.ReadOnly {
		return nil
	}
	if err := s.validateCount(v); err != nil {
		return err
	}
	if v.IsNull() || s.Kind == String && v.IsZero() && !s.Required && s.Default.IsNull() {
		return nil
	}
	scalars := s.significant(v)
	if v.form == scalar {
		scalars = []Value{v}
	}
	for _, e := range scalars {
		if err := s.validateScalar(e); err != nil {
			return err
		}
	}
	for _, validate := range s.Validators {
		if err := validate(v); err != nil {
			return err
		}
	}
	return nil
}

func (s *Spec) validateCount(v Value) error {
	noun, count := "element", len(v.elems)
	if s.Object != nil {
		noun = "block"
	}
	switch {
	case count < s.MinItems && (count > 0 || s.Required && (s.Object != nil || v.IsPresent())):
		return fmt.Errorf("needs at least %s, but has %d", plural(s.MinItems, noun), count)
	// Elements of a set that are not known yet may turn out to be equal.
	case s.MaxItems > 0 && count > s.MaxItems && (s.Kind != Set || v.IsWhollyKnown()):
		return fmt.Errorf("takes at most %s, but has %d", plural(s.MaxItems, noun), count)
	}
	return nil
}

func (s *Spec) validateScalar(v Value) error {
	switch {
	case v.form != scalar:
	case s.Range != nil && (v.number < s.Range[0] || v.number > s.Range[1]):
		return fmt.Errorf("must be from %d to %d, not %d", s.Range[0], s.Range[1], v.number)
	case s.Choices != nil && !slices.Contains(s.Choices, s.Canonical(v.text)):
		return fmt.Errorf("must be one of %s, not %q", strings.Join(s.Choices, ", "), v.text)
	}
	return nil
}

// Canonical returns the spelling that AWS expects of a choice that may be written in any case.
func (s *Spec) Canonical(text string) string {
	for _, choice := range s.Choices {
		if s.AnyCase && strings.EqualFold(choice, text) {
			return choice
		}
	}
	return text
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
