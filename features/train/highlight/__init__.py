"""The stage `highlights`: rankers trained on rated videos, and their scores for videos they have not seen."""
