; The dotted name in `mock.patch("fees.rate")` or `monkeypatch.setattr("fees.rate", 2)`. An LLM often guesses its module.
(call
  function: (_) @callee (#match? @callee "(patch|setattr)$")
  arguments: (argument_list (string (string_content) @target)))
