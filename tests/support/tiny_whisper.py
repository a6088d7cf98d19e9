"""A randomly initialised Whisper in the published layout, whose tokens are single bytes."""

LANGUAGES = ("en", "es", "el")
SPECIAL = ("endoftext", "startoftranscript", *LANGUAGES, "translate", "transcribe", "notimestamps")


def write_tiny_whisper(folder, dropout=0.0):
    import torch
    import transformers
    from tokenizers.pre_tokenizers import ByteLevel

    special = [f"<|{name}|>" for name in SPECIAL]
    vocabulary = {token: id for id, token in enumerate([*sorted(ByteLevel.alphabet()), *special])}
    tokenizer = transformers.WhisperTokenizer(vocab=vocabulary, merges=[])
    tokenizer.add_special_tokens({"additional_special_tokens": special[1:]})
    end, start = vocabulary[special[0]], vocabulary[special[1]]
    config = transformers.WhisperConfig(
        vocab_size=len(vocabulary),
        d_model=16,
        max_target_positions=64,
        dropout=dropout,
        begin_suppress_tokens=None,
        decoder_start_token_id=start,
        **{f"{name}_token_id": end for name in ("bos", "eos", "pad")},
        **{
            f"{half}_{name}": size
            for half in ("encoder", "decoder")
            for name, size in (("layers", 1), ("attention_heads", 1), ("ffn_dim", 32))
        },
    )
    torch.manual_seed(0)
    transformers.WhisperForConditionalGeneration(config).save_pretrained(folder)
    extractor = transformers.WhisperFeatureExtractor()
    transformers.WhisperProcessor(extractor, tokenizer).save_pretrained(folder)
    return folder
