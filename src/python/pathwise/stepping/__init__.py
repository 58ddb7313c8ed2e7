"""Records a call statement by statement."""
