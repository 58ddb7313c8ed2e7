; What code may bind or delete, for the prover, which must forget the value of every such name.
; Capturing too much only weakens a proof. Capturing too little makes it wrong.

(assignment left: (_) @target)
(augmented_assignment left: (_) @target)
(for_statement left: (_) @target)
(for_in_clause left: (_) @target)
(named_expression name: (_) @target)
(function_definition name: (_) @target)
(class_definition name: (_) @target)

; Any name in one of these is taken to be bound.
[(as_pattern_target) (case_pattern) (delete_statement) (type_alias_statement)] @target
[(import_statement) (import_from_statement)] @target

; def f[int](a: int), where int is no longer the built-in
(function_definition type_parameters: (_) @type-parameters)
(class_definition type_parameters: (_) @type-parameters)
