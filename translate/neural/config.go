package neural

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"calque/internal/files"
)

// maxTokens is the longest sentence that either kind of model was trained on.
const maxTokens = 512

// config is a model's config.json. Marian and T5 name most sizes differently, and parseConfig
// copies T5's into the Marian fields.
type config struct {
	Type       string `json:"model_type"`
	Width      int    `json:"d_model"`
	Vocabulary int    `json:"vocab_size"`
	End        int32  `json:"eos_token_id"`
	Pad        int32  `json:"pad_token_id"`
	Start      int32  `json:"decoder_start_token_id"`

	EncoderLayers     int    `json:"encoder_layers"`
	DecoderLayers     int    `json:"decoder_layers"`
	EncoderHeads      int    `json:"encoder_attention_heads"`
	DecoderHeads      int    `json:"decoder_attention_heads"`
	EncoderHidden     int    `json:"encoder_ffn_dim"`
	DecoderHidden     int    `json:"decoder_ffn_dim"`
	Activation        string `json:"activation_function"`
	ScaleEmbedding    bool   `json:"scale_embedding"`
	SharedVocabulary  bool   `json:"share_encoder_decoder_embeddings"`
	DecoderVocabulary int    `json:"decoder_vocab_size"`

	T5Layers        int     `json:"num_layers"`
	T5DecoderLayers int     `json:"num_decoder_layers"`
	T5Heads         int     `json:"num_heads"`
	T5HeadWidth     int     `json:"d_kv"`
	T5Hidden        int     `json:"d_ff"`
	T5FeedForward   string  `json:"feed_forward_proj"`
	Epsilon         float32 `json:"layer_norm_epsilon"`
	Buckets         int     `json:"relative_attention_num_buckets"`
	MaxDistance     int     `json:"relative_attention_max_distance"`
	Tied            bool    `json:"tie_word_embeddings"`
	ScaleOutput     bool    `json:"scale_decoder_outputs"`
	Tasks           map[string]struct {
		Prefix string `json:"prefix"`
	} `json:"task_specific_params"`

	attentionWidth int // of all heads together
	gated          bool
}

func (c *config) isT5() bool { return c.Type == "t5" }

func parseConfig(path string, content []byte) (*config, error) {
	place := files.Place{Path: path}
	c := &config{
		Activation: "gelu", SharedVocabulary: true,
		T5FeedForward: "relu", Buckets: 32, MaxDistance: 128, Tied: true, ScaleOutput: true,
	}
	if err := json.Unmarshal(content, c); err != nil {
		return nil, place.Errorf(getItAgain, "not a model configuration: %v", err)
	}
	switch c.Type {
	case "marian":
		c.attentionWidth, c.Epsilon = c.Width, 1e-5
	case "t5":
		c.EncoderLayers, c.DecoderLayers = c.T5Layers, cmp.Or(c.T5DecoderLayers, c.T5Layers)
		c.EncoderHeads, c.DecoderHeads = c.T5Heads, c.T5Heads
		c.EncoderHidden, c.DecoderHidden = c.T5Hidden, c.T5Hidden
		c.attentionWidth, c.Epsilon = c.T5Heads*c.T5HeadWidth, cmp.Or(c.Epsilon, 1e-6)
		if c.Activation, c.gated = strings.CutPrefix(c.T5FeedForward, "gated-"); c.gated && c.Activation == "gelu" {
			c.Activation = "gelu_new"
		}
	default:
		return nil, place.Errorf("name an OPUS-MT (Marian) or T5 model", "models of type %q are not supported", c.Type)
	}
	if c.SharedVocabulary || c.DecoderVocabulary == 0 {
		c.DecoderVocabulary = c.Vocabulary
	}
	if _, known := activations[c.Activation]; !known {
		return nil, place.Errorf("name another model", "the activation %q is not supported", c.Activation)
	}
	sizes := []int{c.Width, c.Vocabulary, c.DecoderVocabulary, c.EncoderLayers, c.DecoderLayers, c.EncoderHeads,
		c.DecoderHeads, c.EncoderHidden, c.DecoderHidden, c.attentionWidth, c.Buckets / 4, c.MaxDistance - c.Buckets/2}
	if slices.Min(sizes) < 1 || slices.Max(sizes) > 1<<20 || c.attentionWidth%c.EncoderHeads != 0 || c.attentionWidth%c.DecoderHeads != 0 ||
		min(c.End, c.Pad, c.Start) < 0 || int(max(c.End, c.Pad, c.Start)) >= min(c.Vocabulary, c.DecoderVocabulary) {
		return nil, place.Errorf(getItAgain, "the model's sizes are missing or impossible")
	}
	return c, nil
}
