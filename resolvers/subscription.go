package resolvers

import "luckyday/graph/generated"

type subscriptionResolver struct{ *Resolver }

func (r *Resolver) Subscription() generated.SubscriptionResolver { return subscriptionResolver{r} }
