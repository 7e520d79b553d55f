package pinned

// What the widget preview runs in the browser. Tailwind's version is the host's.
var (
	Tailwind = Package{
		Name: "tailwindcss", Version: "4.3.5", Keep: []string{
			"index.css", "dist/lib.mjs", "dist/chunk-3IIMCCN4.mjs", "dist/chunk-DCG7AFIE.mjs", "dist/chunk-JYLR5UAN.mjs",
		},
		Digest: "65b70825d581f488e3fab950824eb6c0ba5bad4b69e676aab45e1666497a3522",
	}
	Icons = Package{
		Name: "lucide-static", Version: "1.94.0", Keep: []string{"icon-nodes.json"},
		Digest: "21c96ba156ea1652bbcf4d354681cc7761f59e544cd91dfda688eae7648b8e62",
	}
)
