package testrun

import (
	"encoding/xml"
	"fmt"
	"strings"

	"neuralis/internal/diag"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr"`
	Seconds string        `xml:"time,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *struct{}     `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
	Log     string        `xml:"system-err,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// WriteJUnit prints one suite for each package as JUnit XML. Each error that kept the tests
// from running is a case too, so that a CI page does not show an empty success.
func WriteJUnit(printer diag.Printer, runs []*TestRun) error {
	printer.Style = diag.Style{}
	var all junitSuites
	for _, run := range runs {
		if run.Skipped() && run.amongSeveral && !run.failed() {
			continue
		}
		suite := newJUnitSuite(printer, run.Package.ID, run.Results, run.Findings)
		if shortfall := run.shortfall(); shortfall != "" {
			suite.Cases = append(suite.Cases, junitCase{Name: "coverage", Class: run.Package.ID, Failure: &junitProblem{strings.TrimPrefix(shortfall, "; "), ""}})
			suite.Tests, suite.Failures = suite.Tests+1, suite.Failures+1
		}
		all.Suites = append(all.Suites, suite)
		all.Tests += suite.Tests
		all.Failures += suite.Failures
		all.Errors += suite.Errors
		all.Skipped += suite.Skipped
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(printer.Out, "%s%s\n", xml.Header, text)
	}
	return err
}

func newJUnitSuite(printer diag.Printer, packageID string, results []*Result, findings diag.List) junitSuite {
	newCase := func(name string, place diag.Place) junitCase {
		at, _ := place.Range()
		return junitCase{Name: name, Class: packageID, File: printer.Relative(place.Path()), Line: at.Line}
	}
	suite := junitSuite{Name: packageID}
	for _, finding := range diag.Merge(findings) {
		if finding.Severity == diag.Error {
			broken := newCase(finding.Rule.ID, finding.Place)
			broken.Error = &junitProblem{finding.Message, finding.Hint}
			suite.Cases = append(suite.Cases, broken)
			suite.Errors++
		}
	}
	for _, result := range results {
		test := newCase(result.Name, result.Place)
		test.Seconds = fmt.Sprintf("%.3f", result.Elapsed.Seconds())
		if result.Skipped {
			test.Skipped = &struct{}{}
			suite.Skipped++
		}
		if !result.OK() {
			headline, _, _ := strings.Cut(result.Failures[0].summary(), "\n")
			test.Failure = &junitProblem{headline, strings.Join(result.details(printer, true), "\n")}
		}
		if result.Fuzzing != nil {
			test.Output = strings.Join(append([]string{result.Fuzzing.summary()}, result.Fuzzing.notes()...), "\n")
		}
		for _, line := range result.Log {
			test.Log += line.Format(printer.Style)
		}
		suite.Cases = append(suite.Cases, test)
	}
	suite.Tests, suite.Failures = len(suite.Cases), countFailed(results)
	return suite
}
