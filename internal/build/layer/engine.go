package layer

// engineFeatures make the language the same under both compilers' engines.
var engineFeatures = []Feature{
	{Name: "Date", File: "engine/date.ts", Basic: true, Uses: []string{"Date"}},
}
