// Package project creates, tests and builds a policy written in Go.
package project

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"orghub/core/fault"
	"orghub/policies/sdk"
)

// The files end in .tmpl so that Go takes none of them for part of this module.
//
//go:embed template/*
var template embed.FS

// A name goes into a file name, a comment and shell commands, unquoted.
var validName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_-]{0,63}$`)

// Create writes a project into dir, which must not exist. The folder's name is
// the policy's.
func Create(dir string) error {
	name := filepath.Base(dir)
	if !validName.MatchString(name) {
		return fault.New(fault.InvalidInput, "%q cannot name a policy; use up to 64 letters, digits, - and _, such as no-friday-deploys", name)
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Clean(dir)), 0o777); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); errors.Is(err, fs.ErrExist) {
		return fault.New(fault.InvalidInput, "%s already exists; choose another name", dir)
	} else if err != nil {
		return err
	}
	if err := fill(dir, name); err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	return nil
}

func fill(dir, name string) error {
	files, err := template.ReadDir("template")
	if err != nil {
		return err
	}
	for _, file := range files {
		text, err := template.ReadFile("template/" + file.Name())
		if err != nil {
			return err
		}
		path := filepath.Join(dir, strings.TrimSuffix(file.Name(), ".tmpl"))
		if err := os.WriteFile(path, bytes.ReplaceAll(text, []byte("{{name}}"), []byte(name)), 0o666); err != nil {
			return err
		}
	}
	return os.CopyFS(filepath.Join(dir, "sdk"), sdk.Source)
}
