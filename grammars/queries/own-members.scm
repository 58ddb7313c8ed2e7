; The `total` of `self.total` or `cls.total`. A prompt shows the methods that the focal one names in this way.
(attribute
  object: (identifier) @owner (#any-of? @owner "self" "cls")
  attribute: (identifier) @member)
