package retry

// Recent is a set of things that a run has just done to an object that a
// failure is about. The same words mean a lag when they name such an object,
// and a mistake when they do not. Combine values with |.
type Recent uint8

// What a run can just have done.
const (
	Created Recent = 1 << iota // made the object, or gave it its name
	Deleted                    // deleted an object that stood in the way
	Granted                    // gave the denied principal a permission, or changed the object's policy
)

const allRecent = Created | Deleted | Granted
