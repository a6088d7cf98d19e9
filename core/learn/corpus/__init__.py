"""Songs and their lyrics, cut into a corpus that speech models can train on."""
