package routes

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"

	"orghub/core/cloud"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/secret"
)

func listKeys(c *call) (object, error) {
	keys, err := c.do(secret.List, c.in)
	providers := object{}
	for _, key := range keys.Items {
		providers[string(key.Name)] = object{"configured": key.Source != secret.None, "source": key.Source}
	}
	return object{"providers": providers, "keychain": dialect.OrNull(keys.Keychain)}, err
}

// keysArgs are raw, since null deletes a key and absence keeps it.
type keysArgs struct {
	Anthropic  jsontext.Value `json:"anthropic_api_key,omitzero"`
	OpenAI     jsontext.Value `json:"openai_api_key,omitzero"`
	OpenRouter jsontext.Value `json:"openrouter_api_key,omitzero"`
}

func setKeys(c *call, a keysArgs) (object, error) {
	given := map[secret.Name]jsontext.Value{secret.Anthropic: a.Anthropic, secret.OpenAI: a.OpenAI, secret.OpenRouter: a.OpenRouter}
	for _, name := range secret.Names {
		if given[name] == nil {
			continue
		}
		var key string
		err := json.Unmarshal(given[name], &key)
		switch key = strings.TrimSpace(key); {
		case err != nil:
			err = fault.Invalid("value", "must be a string, or null to delete the key")
		case key == "":
			_, err = c.do(secret.Delete, secret.DeleteKeyInput{Name: name})
		default:
			_, err = c.do(secret.Set, secret.SetKeyInput{Name: name, Value: key})
		}
		if err != nil {
			return nil, fault.New(fault.From(err).Code, "%sApiKey: %v", name, err)
		}
	}
	return listKeys(c)
}

func skillPolicy(c *call) (object, error) { return skillPack(c.do(cloud.GetSkillPack, c.in)) }

type skillArgs struct {
	Frozen       *bool          `json:"frozen,omitzero"`
	Pinned       jsontext.Value `json:"pinned_checksum,omitzero"` // null unpins
	PinToCurrent bool           `json:"pin_to_current,omitzero"`
	ClearPin     bool           `json:"clear_pin,omitzero"`
	Template     string         `json:"template_id,omitzero"`
	Action       string         `json:"action,omitzero" enum:"rollback"`
	AuditID      string         `json:"rollback_to_audit_id,omitzero"`
	Reason       string         `json:"reason,omitzero"`
}

func setSkillPolicy(c *call, a skillArgs) (object, error) {
	in := cloud.SkillPackInput{
		InWorkspace: c.in, Frozen: a.Frozen, PinToCurrent: a.PinToCurrent, Template: a.Template,
		Rollback: a.Action != "" || a.AuditID != "", AuditID: a.AuditID, Reason: a.Reason,
	}
	if a.ClearPin || a.Pinned != nil {
		in.PinnedChecksum = new("")
	}
	if !a.ClearPin && a.Pinned != nil && json.Unmarshal(a.Pinned, in.PinnedChecksum) != nil {
		return nil, fault.Invalid("pinned_checksum", "must be a string, or null to unpin")
	}
	return skillPack(c.do(cloud.SetSkillPack, in))
}

func skillPack(state cloud.SkillPackState, err error) (object, error) {
	return object{"data": object{
		"policy": object{"frozen": state.Policy.Frozen, "pinnedChecksum": dialect.OrNull(state.Policy.PinnedChecksum)},
		"pack":   state.Pack, "remote": state.Remote, "updateAvailable": state.UpdateAvailable, "audit": state.Audit,
	}}, err
}
