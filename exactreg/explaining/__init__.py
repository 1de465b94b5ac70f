"""Results turned into a Document or a JSON record. All wording and notation live here."""
