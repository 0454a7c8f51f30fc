package retry_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func Example() {
	engine, err := retry.New([]retry.Rule{{
		Name:    "team-not-visible",
		Message: `team \S+ not found`,
		Budget:  2 * time.Minute,
		Pace:    retry.Pace{Min: time.Millisecond},
		Reason:  "A new team takes a moment to become visible.",
	}}, retry.Options{})
	if err != nil {
		log.Fatal(err)
	}

	tries := 0
	user, err := retry.Do(context.Background(), engine, retry.Call{}, func(context.Context) (string, error) {
		if tries++; tries < 3 {
			return "", errors.New("team shop not found")
		}
		return "user-1", nil
	})
	fmt.Println(user, err, tries)
	// Output: user-1 <nil> 3
}

func ExampleWhile() {
	errBusy := errors.New("busy")
	isBusy := func(err error) bool { return errors.Is(err, errBusy) }

	_, err := retry.While(context.Background(), time.Millisecond, isBusy, func(context.Context) (string, error) {
		return "", errBusy
	})
	if final, ok := errors.AsType[*retry.Error](err); ok {
		fmt.Println(final.Stop, final.Err)
	}
	// Output: budget busy
}

func ExampleDoOrRecover() {
	engine, err := retry.New(retry.TransportRules(), retry.Options{})
	if err != nil {
		log.Fatal(err)
	}

	// The service makes the user, but a gateway loses its reply.
	var users []string
	create := func(context.Context) (string, error) {
		users = append(users, "user-1")
		return "", &retry.Failure{Status: 502}
	}
	find := func(context.Context) (string, bool, error) {
		if len(users) == 0 {
			return "", false, nil
		}
		return users[0], true, nil
	}

	user, err := retry.DoOrRecover(context.Background(), engine, retry.Call{Operation: "CreateUser"}, create, find)
	fmt.Println(user, err, len(users))
	// Output: user-1 <nil> 1
}

func ExamplePoll() {
	engine, err := retry.New(nil, retry.Options{PollPace: retry.Pace{Max: time.Millisecond}})
	if err != nil {
		log.Fatal(err)
	}

	statuses := []string{"creating", "creating", "failed"}
	wait := retry.Wait[string]{Subject: "database db-1", Pending: []string{"creating"}, Target: []string{"ready"}, Budget: time.Hour}
	_, err = retry.Poll(context.Background(), engine, wait, func(context.Context) (struct{}, string, error) {
		status := statuses[0]
		statuses = statuses[1:]
		return struct{}{}, status, nil
	})
	fmt.Println(err)
	// Output: database db-1 is failed, not ready
}
