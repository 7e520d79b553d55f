// The faults of the engine in extism-js 1.7.0, for the stand-in.
