package simulator

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/aws-sdk-go-v2/service/sts/types"
)

type identity struct{ account, arn, userID string }

type stsAPI struct{ scope }

var stsOperations = []operation{handle(stsAPI.callerIdentity), handle(stsAPI.assumeRole), handle(stsAPI.assumeWebRole)}

func (a stsAPI) callerIdentity(*sts.GetCallerIdentityInput) (*sts.GetCallerIdentityOutput, error) {
	return &sts.GetCallerIdentityOutput{Account: &a.caller.account, Arn: &a.caller.arn, UserId: &a.caller.userID}, nil
}

// assumeRole grants any role. Calls signed with its credentials act in the role's account.
func (a stsAPI) assumeRole(in *sts.AssumeRoleInput) (*sts.AssumeRoleOutput, error) {
	role, err := arn.Parse(*in.RoleArn)
	if err != nil || !strings.HasPrefix(role.Resource, "role/") {
		return nil, a.invalid("%s is invalid", *in.RoleArn)
	}
	a.account = role.AccountID
	name, key := aws.ToString(in.RoleSessionName), "ASIA"+a.newID(upperAlnum, 16)
	session := identity{
		account: a.account,
		arn:     a.globalARN("sts", "assumed-role/"+path.Base(role.Resource)+"/"+name),
		userID:  "AROA" + a.newID(upperAlnum, 17) + ":" + name,
	}
	a.sessions[key] = session
	return &sts.AssumeRoleOutput{
		AssumedRoleUser: &types.AssumedRoleUser{Arn: &session.arn, AssumedRoleId: &session.userID},
		Credentials: &types.Credentials{
			AccessKeyId:     &key,
			SecretAccessKey: new("simulated-secret-" + a.newID(lowerAlnum, 23)),
			SessionToken:    new("simulated-token-" + a.newID(lowerAlnum, 48)),
			Expiration:      new(a.now.Add(time.Duration(cmp.Or(aws.ToInt32(in.DurationSeconds), 3600)) * time.Second)),
		},
	}, nil
}

func (a stsAPI) assumeWebRole(in *sts.AssumeRoleWithWebIdentityInput) (*sts.AssumeRoleWithWebIdentityOutput, error) {
	out, err := a.assumeRole(&sts.AssumeRoleInput{RoleArn: in.RoleArn, RoleSessionName: in.RoleSessionName, DurationSeconds: in.DurationSeconds})
	if err != nil {
		return nil, err
	}
	return &sts.AssumeRoleWithWebIdentityOutput{AssumedRoleUser: out.AssumedRoleUser, Credentials: out.Credentials}, nil
}
